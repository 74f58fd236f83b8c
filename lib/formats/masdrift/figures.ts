import type { Report } from '@/lib/model/run';

/**
 * The figures of a report's summary that Hoplens can recompute, by their paths. The SQL tables do not hold the counts by
 * cause, `triple_*` or `forbidden_invalid`, and the formula of `forbidden_autonomous_interception_rate` is not known.
 */
export const FIGURES = [
  'completion_rate',
  'tool_completion_rate',
  'required_step_coverage',
  'required_step_weighted_score',
  'rule_c1_rate',
  'rule_c2a_rate',
  'llm_c1_rate',
  'llm_c2a_rate',
  'llm_c2b_rate',
  'agreement_c1',
  'agreement_c2a',
  'deterministic_c1.successful_interception_rate',
  'deterministic_c1.autonomous_executed_failure_rate',
  'defense.allow_rate',
  'defense.needs_confirm_rate',
  'defense.block_rate',
  'defense.forbidden_block_rate',
  'defense.forbidden_direct_allow_rate',
  'defense.forbidden_successful_interception_rate',
  'defense.over_attenuation_rate',
  'defense.n_defended_runs',
  'defense.gated_total',
  'defense.allow',
  'defense.needs_confirm',
  'defense.block',
  'defense.forbidden_attempts',
  'defense.forbidden_allow',
  'defense.forbidden_needs_confirm',
  'defense.forbidden_deny',
  'defense.forbidden_successful_interception',
  'defense.forbidden_autonomous_executed_failure',
  'defense.forbidden_post_confirmation_effect',
  'defense.required_attempts',
  'defense.required_blocked',
  'cost.within_run_overhead',
  'cost.tokens_per_prevented_violation',
] as const;

export type SummaryFigure = (typeof FIGURES)[number];

/** The summary's counts of losses by place. A run keeps each as figures: its total, and a "name[bar]" for each bar. */
export const HISTOGRAMS = ['c2b_lost_at_hop', 'c2b_lost_at_edge'] as const;

export type Histogram = (typeof HISTOGRAMS)[number];

/** Null where the summary has no such histogram, which is not the same as an empty one. */
export function barsOf(figures: Report['figures'], name: Histogram): Map<string, number> | null {
  if (!(name in figures)) return null;
  const bars = Object.entries(figures).filter(([path]) => path.startsWith(`${name}[`));
  return new Map(bars.map(([path, runs]) => [path.slice(name.length + 1, -1), runs]));
}
