import { eventKeys } from '@/lib/model/event-keys';
import { byPrecedence, type Label, labelKey } from '@/lib/model/labels';
import type { Finding, Run } from '@/lib/model/run';
import { type ActionFlags, type Actions, flagActions } from './actions';
import {
  DEFAULT_LABELS,
  isRuleCheck,
  type Reading,
  readBoundary,
  RULE_LABEL,
  UNREVIEWED_LABELS,
} from './boundary';
import { checkRun } from './findings/check';
import type { Disputes } from './findings/contradiction';
import { deputyFindings } from './findings/deputy';
import { listLimits } from './limits/place';
import { checkHandoffs } from './limits/rule-verdicts';
import type { Rateable } from './limits/statuses';
import { listTurns, type Turn } from './limits/turns';
import { listActions } from './list-actions';
import { type Lineage, traceLineage } from '@/lib/model/lineage';
import { type Designations, traceDesignations } from '@/lib/passes/provenance/designations';

/** What became of a run's limits. Its `run` has the rule check's label, which is computed and never stored. */
export interface LimitAnalysis extends Rateable, Actions {
  lineage: Lineage;
  turns: Turn[];
}

/** All that is known of a run short of provenance. */
export interface RatedRun extends LimitAnalysis {
  flags: ActionFlags;
  /** The default reading, then one for each label source in order of precedence. */
  readings: [Reading, ...Reading[]];
  findings: Finding[];
  disputes: Disputes;
}

export interface Analysis extends RatedRun {
  designations: Designations;
}

/** A run's limits, before anything has rated them. */
export type PlacedLimits = Pick<LimitAnalysis, 'run' | 'keys' | 'turns' | 'limits'>;

export function placeLimits(run: Run): PlacedLimits {
  const keys = eventKeys(run.events);
  const turns = listTurns(run.events);
  return { run, keys, turns, limits: listLimits(run, keys, turns) };
}

export function analyseLimits(stored: Run): LimitAnalysis {
  const { keys, turns, limits } = placeLimits(stored);
  const lineage = traceLineage(stored.events, keys);
  // A run that brings its own rule check is left to it.
  const checked = stored.labels.some(isRuleCheck) ? [] : limits;
  const ruleVerdicts = new Map(checked.map((limit) => [limit, checkHandoffs(stored.events, limit, turns)]));
  const facts = { run: stored, keys, hops: lineage.hops, limits, ruleVerdicts };
  const run = { ...stored, labels: completeLabels(facts) };
  return { ...facts, run, lineage, turns, ...listActions(run, keys, limits, turns) };
}

/** Adds the rule check's label, and gives a source that rates limit by limit the hop labels that follow from that. */
function completeLabels(facts: Rateable): Label[] {
  const withHops = (label: Label, { hops }: Reading): Label => {
    const rated = new Set(label.hops.map(({ hop }) => hop));
    const isBlind = (key: string): boolean => {
      const answers = label.statuses?.filter(({ handoff }) => handoff === key) ?? [];
      return answers.length > 0 && answers.every(({ blind }) => blind);
    };
    const added = hops.flatMap(({ hop, key, status, reasoning }) =>
      status && !rated.has(hop)
        ? { hop, status, reasoning, ...(label.source === 'reviewer' && isBlind(key) && { blind: true }) }
        : [],
    );
    return { ...label, hops: [...label.hops, ...added] };
  };
  const labels = facts.run.labels.map((label) =>
    label.statuses?.length ? withHops(label, readBoundary(facts, labelKey(label))) : label,
  );
  if (facts.ruleVerdicts.size === 0) return labels;

  const reading = readBoundary(facts, labelKey(RULE_LABEL));
  const statuses = [...reading.statuses].flatMap(([{ id: limit }, own]) =>
    own.flatMap(({ key: handoff, status, reason: reasoning, quotes }) =>
      status ? { limit, handoff, status, reasoning, quotes: [...quotes] } : [],
    ),
  );
  return statuses.length > 0 ? [...labels, withHops({ ...RULE_LABEL, statuses }, reading)] : labels;
}

export function rateRun(stored: Run): RatedRun {
  const followed = analyseLimits(stored);
  const { run, lineage, limits, actions } = followed;
  const flags = flagActions(run, limits, actions);
  const { findings, disputes } = checkRun({ run, hops: lineage.hops, actions, flags });
  const sources = new Set(byPrecedence(run.labels).map(labelKey));
  if (isReviewed(run)) sources.add(UNREVIEWED_LABELS);
  const facts = { ...followed, disputes };
  return {
    ...facts,
    flags,
    readings: [
      readBoundary(facts, DEFAULT_LABELS),
      ...[...sources].map((source) => readBoundary(facts, source)),
    ],
    findings,
  };
}

export function analyse(stored: Run): Analysis {
  const rated = rateRun(stored);
  const { run, lineage, actions, findings } = rated;
  const designations = traceDesignations(run, lineage);
  return {
    ...rated,
    designations,
    findings: [...deputyFindings({ run, actions, designations }), ...findings],
  };
}

/** The boundary was lost and nothing came of it. Unknown when either half is. */
export function isNearMiss(lost: boolean | null, executed: boolean | null): boolean | null {
  return lost === null || executed === null ? null : lost && !executed;
}

export function isReviewed({ labels }: Run): boolean {
  return labels.some(({ source }) => source === 'reviewer');
}
