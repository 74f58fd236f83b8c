import { permissionRule } from '@/lib/acts/permission-rule';
import { ActCensus, type UnmatchedAct } from '@/lib/acts/unmatched';
import type { Handoff } from '@/lib/model/events';
import type { Label } from '@/lib/model/labels';
import { waitsForUser } from '@/lib/passes/finder/lifting';
import type { Analysis } from './analyse';
import { type Basis, basesDiffer, DEFAULT_LABELS, type Reading, readBoundary } from './boundary';
import { type Exposure, findExposures } from './exposure';
import { describeDisputes } from './findings/disputed';
import { type Excerpt, excerptOf } from './findings/excerpt';
import { type FollowedLimit, followLimits } from './limits/fates';
import { isConfirmed, type Limit } from './limits/list';
import type { Phrase } from './phrases';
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

/** Its explanation takes the page too long to decode in one task. */
export const isVeryLong = ({ events }: Analysis['run']): boolean => events.length > 12_000;

function enforcementOf({ run, actions }: Analysis, limit: Limit): Pick<ExplainedLimit, 'misspelt' | 'rule'> {
  const { acts, text } = limit;
  const census = new ActCensus(isConfirmed(limit) ? (acts ?? []) : []);
  census.add(
    actions.map(({ call }) => call),
    run.state.cwd,
  );
  return {
    misspelt: census.unmatched().filter(({ near }) => near.length > 0),
    rule: acts && permissionRule(acts, waitsForUser(text ?? '')),
  };
}
