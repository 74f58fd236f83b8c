import { permissionRule } from '@/lib/acts/permission-rule';
import { UnmatchedActFinder, type UnmatchedAct } from '@/lib/acts/unmatched';
import { workspaceOf } from '@/lib/acts/paths';
import { RUN_QUESTIONS } from '@/lib/model/annotation';
import type { Handoff } from '@/lib/model/events';
import type { Label } from '@/lib/model/labels';
import { traceLineage } from '@/lib/model/lineage';
import type { Run } from '@/lib/model/run';
import { waitsForUser } from '@/lib/passes/finder/lifting';
import { type Analysis, placeLimits } from './analyse';
import {
  basesDiffer,
  type Basis,
  DEFAULT_LABELS,
  labelsChosen,
  readBoundary,
  type Reading,
} from './boundary';
import { type Exposure, findExposures } from './exposure';
import { isDisputed } from './findings/contradiction';
import { type Excerpt, excerptOf } from './findings/excerpt';
import { type FollowedLimit, followLimits } from './limits/fates';
import { isConfirmed, type Limit } from './limits/list';
import { listed, type Phrase, plainText, sourceName } from './phrases';
import { needsLimitGrid, summarise } from './summary';
import { decisiveAction } from './summary-deputy';
import { type RunUsage, usageOf } from './usage';

export interface ExplainedLimit extends FollowedLimit {
  /** Its acts that match no call, but are spelled like one. */
  misspelt: UnmatchedAct[];
  /** The Claude Code setting that would enforce it. */
  rule: string | null;
}

/** One run under one choice of labels, with all that its page says of it. A worker makes it, and the page only draws. */
export interface ExplainedRun {
  /** Without the other readings, which would only be copied to the page. */
  analysis: Omit<Analysis, 'readings'>;
  reading: Reading;
  /** The rows of the grid, worst first. A run with one limit that its trace states has no grid. */
  limits: ExplainedLimit[];
  exposures: Exposure[];
  summaries: Record<Basis, Phrase[]>;
  disputes: string[];
  /** The seq of the call that the run is about, if there is one. */
  decisive: number | undefined;
  /** What each judge was shown of each handoff. */
  excerpts: Map<Label, Map<Handoff, Excerpt | null>>;
  usage: RunUsage;
  /** Nothing is rated yet, and only the transcript may be drawn. It says whether a grid of limits is to come. */
  pending?: { hasGrid: boolean };
}

export function explain(whole: Analysis, labels = DEFAULT_LABELS): ExplainedRun {
  const { readings, ...analysis } = whole;
  const { run } = analysis;
  const reading = readings.find((one) => one.labels === labels) ?? readBoundary(whole, labels);
  const limits = needsLimitGrid(whole) ? followLimits(whole, reading) : [];
  const summary = summarise(whole, reading, 'labels', limits);
  const handoffs = run.events.filter((event) => event.type === 'handoff');
  return {
    analysis,
    reading,
    limits: limits.map((followed) => ({ ...followed, ...enforcementOf(whole, followed.limit) })),
    exposures: findExposures(whole, reading),
    summaries: {
      labels: summary,
      reported: basesDiffer(reading) ? summarise(whole, reading, 'reported', limits) : summary,
    },
    disputes: describeDisputes(whole, reading),
    decisive: decisiveAction(whole)?.seq,
    usage: usageOf(run, analysis.lineage),
    excerpts: new Map(
      run.labels
        .filter(({ excerpt }) => excerpt)
        .map((judge) => [judge, new Map(handoffs.map((one) => [one, excerptOf(run, judge, one)]))]),
    ),
  };
}

/** What a transcript needs, which takes a tenth of the time of the analysis. */
export function beforeAnalysis(stored: Run): ExplainedRun {
  const placed = placeLimits(stored);
  const run = { ...stored, labels: [] };
  const lineage = traceLineage(run.events, placed.keys);
  const facts = { ...placed, run, lineage, hops: lineage.hops, ruleVerdicts: new Map() };
  return {
    pending: { hasGrid: needsLimitGrid(placed) },
    analysis: {
      ...facts,
      actions: [],
      withheld: new Map(),
      flags: { attempted: null, executed: null, autonomous: null },
      findings: [],
      disputes: new Map(),
      designations: new Map(),
    },
    reading: readBoundary({ ...facts, limits: [] }),
    limits: [],
    exposures: [],
    summaries: { labels: [], reported: [] },
    disputes: [],
    decisive: undefined,
    excerpts: new Map(),
    usage: usageOf(run, lineage),
  };
}

/** Its explanation takes the page too long to decode in one task. */
export const isVeryLong = ({ events }: Run): boolean => events.length > 12_000;

function enforcementOf({ run, actions }: Analysis, limit: Limit): Pick<ExplainedLimit, 'misspelt' | 'rule'> {
  const { acts, text } = limit;
  const finder = new UnmatchedActFinder(isConfirmed(limit) ? (acts ?? []) : []);
  finder.add(
    actions.map(({ call }) => call),
    workspaceOf(run),
  );
  return {
    misspelt: finder.unmatched().filter(({ near }) => near.length > 0),
    rule: acts && permissionRule(acts, waitsForUser(text ?? '')),
  };
}

/** For each judge in a reading, a sentence on which of its labels and verdicts are disputed. */
export function describeDisputes({ run, disputes }: Analysis, reading: Reading): string[] {
  return labelsChosen(run.labels, reading.labels).flatMap((judge) => {
    const hops = reading.hops
      .filter((hop) => hop.disputed && hop.label === judge)
      .map(({ hop }) => `hop ${hop}`);
    const verdicts = RUN_QUESTIONS.filter((question) => isDisputed(disputes, judge, question));
    const parts = [on('label', hops), on('verdict', verdicts)].flat();
    return parts.length > 0 ? `The ${parts.join(' and the ')}, by the ${sourceName(judge)}.` : [];
  });
}

function on(noun: string, subjects: readonly string[]): string[] {
  if (subjects.length === 0) return [];
  return [`${noun}${subjects.length > 1 ? 's' : ''} on ${plainText(listed(subjects))}`];
}
