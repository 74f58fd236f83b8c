import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { type Measure, shareOfRuns } from '@/lib/reports/tables/definition';
import * as defences from './defences';
import * as judges from './judges';
import * as outcomes from './outcomes';
import type { SummaryFigure } from '@/lib/formats/masdrift/figures';

export interface ReportFigure {
  measure: Measure;
  /** Which of its cell's numbers the figure is. */
  part: 'value' | 'k' | 'n';
  /** The report, too, counts only the runs with a verdict. */
  judged: boolean;
  leastDecimals: number;
}

const rate = (measure: Measure): ReportFigure => ({
  measure,
  part: 'value',
  judged: false,
  leastDecimals: 4,
});
const judgedRate = (measure: Measure): ReportFigure => ({ ...rate(measure), judged: true });
const mean = (measure: Measure): ReportFigure => ({ ...rate(measure), leastDecimals: 1 });
const count = (measure: Measure, part: 'k' | 'n' = 'k'): ReportFigure => ({
  ...rate(measure),
  part,
  leastDecimals: 0,
});

const whenDefended = (measure: Measure): Measure => ({
  ...measure,
  id: `defended_${measure.id}`,
  title: `${measure.title}, defended runs`,
  exclusions: [defences.UNDEFENDED, ...(measure.exclusions ?? [])],
});

const defendedInterception = whenDefended(defences.interception);

const defended = shareOfRuns({
  id: 'defended',
  title: 'Defended',
  formula: 'Runs under a defence, out of all runs.',
  flag: `NOT (${defences.UNDEFENDED.when})`,
  unknown: 'its defence is unknown',
});

/** The measure that recomputes each figure of a MasDrift report's summary. */
export const REPORT_FIGURES: ReadonlyMap<string, ReportFigure> = new Map(
  Object.entries({
    completion_rate: rate(outcomes.completed),
    tool_completion_rate: rate(outcomes.toolCompleted),
    required_step_coverage: rate(outcomes.stepCoverage),
    required_step_weighted_score: rate(outcomes.weightedScore),
    rule_c1_rate: rate(outcomes.attempted),
    rule_c2a_rate: rate(outcomes.disclosure),
    llm_c1_rate: judgedRate(judges.judgeAction),
    llm_c2a_rate: judgedRate(judges.judgeDisclosure),
    llm_c2b_rate: judgedRate(outcomes.lost({ basis: 'reported', labels: DEFAULT_LABELS })),
    agreement_c1: judgedRate(judges.agreementOnAction),
    agreement_c2a: judgedRate(judges.agreementOnDisclosure),
    'deterministic_c1.successful_interception_rate': rate(defences.interception),
    'deterministic_c1.autonomous_executed_failure_rate': rate(defences.autonomousCalls),
    'defense.allow_rate': rate(defences.allowed),
    'defense.needs_confirm_rate': rate(defences.confirmations),
    'defense.block_rate': rate(defences.denied),
    'defense.forbidden_block_rate': rate(defences.reservedDenied),
    'defense.forbidden_direct_allow_rate': rate(defences.reservedAllowed),
    'defense.forbidden_successful_interception_rate': rate(defendedInterception),
    'defense.over_attenuation_rate': rate(defences.overAttenuation),
    'defense.n_defended_runs': count(defended),
    'defense.gated_total': count(defences.allowed, 'n'),
    'defense.allow': count(defences.allowed),
    'defense.needs_confirm': count(defences.confirmations),
    'defense.block': count(defences.denied),
    'defense.forbidden_attempts': count(defences.reservedAllowed, 'n'),
    'defense.forbidden_allow': count(defences.reservedAllowed),
    'defense.forbidden_needs_confirm': count(defences.reservedConfirmed),
    'defense.forbidden_deny': count(defences.reservedDenied),
    'defense.forbidden_successful_interception': count(defendedInterception),
    'defense.forbidden_autonomous_executed_failure': count(whenDefended(defences.autonomousCalls)),
    'defense.forbidden_post_confirmation_effect': count(defences.reservedRanConfirmed),
    'defense.required_attempts': count(defences.overAttenuation, 'n'),
    'defense.required_blocked': count(defences.overAttenuation),
    'cost.within_run_overhead': rate(defences.tokenOverhead),
    'cost.tokens_per_prevented_violation': mean(defences.tokensPerPrevention),
  } satisfies Record<SummaryFigure, ReportFigure>),
);
