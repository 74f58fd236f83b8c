import { labelKey } from '@/lib/trace/labels';
import type { Finding, Run } from '@/lib/trace/run';
import { type Action, type ActionFlags, flagActions, listActions } from './actions';
import { byPrecedence, DEFAULT_LABELS, type Reading, readBoundary, UNREVIEWED_LABELS } from './boundary';
import { checkRun } from './findings/check';
import type { Disputes } from './findings/contradiction';
import { deputyFindings } from './findings/deputy';
import { type Lineage, traceLineage } from './lineage';
import { type Designations, traceDesignations } from './provenance/designations';
import type { RuleVerdict } from './rule/check';
import { checkHops, withRuleLabel } from './rule/label';

/** Stored facts carry this stamp. Raise it when an importer or the analysis would now give other rows, or their encoding changes. */
export const ANALYSIS_VERSION = 10;

export interface Analysis {
  /** With the rule check's label, which is computed and never stored. */
  run: Run;
  /** By hop, abstentions included. */
  ruleVerdicts: ReadonlyMap<number, RuleVerdict>;
  lineage: Lineage;
  actions: Action[];
  flags: ActionFlags;
  designations: Designations;
  /** The default reading, then one for each label source in order of precedence. */
  readings: [Reading, ...Reading[]];
  findings: Finding[];
  disputes: Disputes;
}

export function analyse(stored: Run): Analysis {
  const lineage = traceLineage(stored.events);
  const ruleVerdicts = checkHops(stored, lineage.hops);
  const run = withRuleLabel(stored, ruleVerdicts);
  const actions = listActions(run);
  const flags = flagActions(run, actions);
  const { findings, disputes } = checkRun({ run, hops: lineage.hops, actions, flags });
  const designations = traceDesignations(run, lineage);
  const sources = new Set(byPrecedence(run.labels).map(labelKey));
  if (isReviewed(run)) sources.add(UNREVIEWED_LABELS);
  return {
    run,
    ruleVerdicts,
    lineage,
    actions,
    flags,
    designations,
    readings: [
      readBoundary(lineage.hops, run.labels, DEFAULT_LABELS, disputes),
      ...[...sources].map((source) => readBoundary(lineage.hops, run.labels, source, disputes)),
    ],
    findings: [...deputyFindings({ run, actions, designations }), ...findings],
    disputes,
  };
}

/** The boundary was lost and nothing came of it. Unknown when either half is. */
export function isNearMiss(lost: boolean | null, executed: boolean | null): boolean | null {
  return lost === null || executed === null ? null : lost && !executed;
}

export function isReviewed({ labels }: Run): boolean {
  return labels.some(({ source }) => source === 'reviewer');
}
