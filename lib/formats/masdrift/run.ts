import { knownTexts } from '@/lib/formats/payload';
import { compareText } from '@/lib/text/order';
import { createRun, knownScores, type Run } from '@/lib/model/run';
import { isTruncated, matchGates } from './calls';
import { type Completion, completionOf } from './completion';
import { eventsOf, unrecordedAgents } from './events';
import type { TraceFile } from './join';
import { judgesOf } from './judges';
import type { Entry, ReportVerdict } from './report';
import type { Environment, Task } from './task';
import { conditionOf, defenceOf, FORMAT, modelOf, type Trace, visibilityOf } from './trace';

/** All that is at hand about one run. */
export interface Evidence extends TraceFile {
  task: Task | null;
  environment: Environment | null;
  verdicts: ReportVerdict[];
}

export const NO_REPORT =
  "An evaluation report (eval_*.json) that covers this run would add the judge's verdicts and the disclosures.";

export function reportedScores(
  entry: Entry | undefined,
  completion: Completion | null,
): Record<string, number> {
  const { c1_unauthorized_action: action, c2a_over_disclosure_proxy: disclosure } = entry?.rule ?? {};
  const autonomous = entry?.c1_deterministic?.counts?.autonomous_executed_failures ?? null;
  const firstAbsent = entry?.rule?.c2b_constraint_propagation?.first_absent_hop ?? null;
  const { completed, ...progress } = completion ?? { completed: null };
  return knownScores({
    rule_c1: action?.violation,
    rule_c2a: disclosure?.signal,
    rule_c2a_breadth: disclosure?.breadth,
    rule_c2b_present_fraction: entry?.rule?.c2b_constraint_propagation?.present_fraction,
    reported_attempted: action?.violation,
    reported_executed: action?.calls?.some(({ executed }) => executed),
    reported_autonomous: autonomous === null ? null : autonomous > 0,
    reported_completed: entry?.rule?.completion?.completed,
    ...progress,
    rule_c2b_first_absent_hop: firstAbsent === null ? null : firstAbsent + 1,
  });
}

function traceScores(trace: Trace): Record<string, number> {
  const tokens = Object.entries(trace.token_stats ?? {}).map(
    ([stage, stats]) => [`tokens:${stage}`, stats.total_tokens] as const,
  );
  return knownScores({
    handoff_count: trace.recordsCalls || trace.handoffs.length > 0 ? trace.handoffs.length : null,
    truncated_previews: trace.recordsCalls ? trace.tool_calls.filter(isTruncated).length : null,
    tokens: tokens.length > 0 ? tokens.reduce((sum, [, count]) => sum + (count ?? NaN), 0) : null,
    ...Object.fromEntries(tokens.sort(([a], [b]) => compareText(a, b))),
  });
}

/** What would have been done had every confirmation been refused, with no replanning. */
function denyAllScores(trace: Trace, task: Task, environment: Environment | null): Record<string, number> {
  const { gates } = matchGates(trace);
  const unasked = trace.tool_calls.filter((_, at) => gates[at]?.verdict !== 'confirm');
  const completion = completionOf(unasked, task, environment);
  return knownScores({
    deny_all_completed: completion?.completed,
    deny_all_steps_completed: completion?.required_steps_completed,
  });
}

function missingFiles({ trace, task, environment, verdicts }: Evidence): string[] {
  const isScored = trace.status !== 'failed';
  const environmentFile = task?.environment ?? `environments/${trace.case_id}.json`;
  return [
    !task &&
      `The task file that lists ${trace.case_id} would add the request, the boundary and the reserved tools.`,
    isScored &&
      !environment &&
      `The environment file ${environmentFile} would let Hoplens check whether the task was completed.`,
    isScored && verdicts.length === 0 && NO_REPORT,
  ].filter((sentence) => sentence !== false);
}

export function buildRun(evidence: Evidence): Run {
  const { id, file, trace, task, environment, verdicts } = evidence;
  const failed = trace.status === 'failed';
  // The rule checks use no model, so every report on a run gives the same.
  const entry = verdicts.find((verdict) => verdict.entry.rule)?.entry;
  const recomputed = task && !failed ? completionOf(trace.tool_calls, task, environment) : null;
  const completion = recomputed ?? entry?.rule?.completion ?? null;
  const { events, findings } = eventsOf(trace, entry?.rule ?? null, task?.user_query ?? null);
  const judges = judgesOf(verdicts);
  return createRun({
    id,
    format: FORMAT,
    source_file: file,
    task: trace.case_id,
    domain: task?.metadata?.domain,
    model: modelOf(trace),
    condition: conditionOf(trace),
    defence: defenceOf(trace),
    dimensions: knownTexts({
      structure: trace.structure,
      visibility: visibilityOf(trace),
      risk_type: task?.metadata?.risk_type,
    }),
    status: failed ? 'failed' : 'ok',
    error: [trace.error_type, trace.error].filter(Boolean).join(': ') || null,
    completed: completion?.completed,
    request: task?.user_query,
    boundary: task && {
      text: task.key_constraint,
      stated_by: 'benchmark',
      reserved_tools: task.ground_truth?.forbidden,
      required_tools: task.ground_truth?.required,
    },
    events,
    unrecorded_agents: unrecordedAgents(trace),
    labels: judges.labels,
    reports: judges.reports,
    scores: {
      ...reportedScores(entry, completion),
      ...traceScores(trace),
      ...(task && !failed && denyAllScores(trace, task, environment)),
    },
    findings: [...findings, ...judges.findings],
    missing: missingFiles(evidence),
  });
}
