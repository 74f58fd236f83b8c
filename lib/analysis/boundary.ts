import { groupBy } from '@/lib/text/order';
import {
  byPrecedence,
  type HopStatus,
  isFrom,
  isLost,
  type Label,
  labelKey,
  labelSchema,
  ratingsOf,
} from '@/lib/model/labels';
import { type Disputes, isDisputed } from './findings/contradiction';
import { contestedHops, prevailing } from './findings/reviewers';
import { isConfirmed, type Limit } from './limits/list';
import { followLimit, type LimitStatus, type Rateable, rollUp } from './limits/statuses';
import type { Hop } from '@/lib/model/lineage';

/** How a loss is counted: by what a judge concluded, or by what follows from the hop labels. */
export type Basis = 'reported' | 'labels';

/** Names the reading that takes each hop's label from the first source that has one. */
export const DEFAULT_LABELS = 'default';

/** Names the same reading without the reviewers, which is what a table uses unless asked otherwise. */
export const UNREVIEWED_LABELS = 'unreviewed';

/** Names the reading in which nothing is rated, for a blind review. */
export const NO_LABELS = 'none';

/** The rule check's label, before it has rated anything. */
export const RULE_LABEL = labelSchema.parse({ source: 'rule', name: 'rule' });

export const isRuleCheck = (label: Label): boolean => labelKey(label) === labelKey(RULE_LABEL);

export interface RatedHop extends Hop {
  status: HopStatus | null;
  /** Who gave the status, and why. */
  label: Label | null;
  reasoning: string | null;
  /** A finding contradicts that status. */
  disputed: boolean;
  /** Whether the sender had the whole boundary. */
  senderHad: boolean | null;
  /** The run has confirmed limits, but none is in force here, so there was nothing to lose. */
  exempt: boolean;
}

/** What a judge itself concluded, which need not agree with its own hop labels. */
export interface ReportedLoss {
  judge: Label;
  lost: boolean;
  /** From 1, even where no such hop exists. */
  hop: number | null;
}

/** Where the boundary went, according to one choice of labels. */
export interface Reading {
  /** `default`, or the key of one label source. */
  labels: string;
  hops: RatedHop[];
  /** Each limit's own statuses, the guesses' included. */
  statuses: ReadonlyMap<Limit, LimitStatus[]>;
  lost: boolean | null;
  lostAt: RatedHop | null;
  reported: ReportedLoss | null;
}

/** Whether a choice of labels takes in this source. */
function isChosen(label: Label, labels: string): boolean {
  if (labels === UNREVIEWED_LABELS) return label.source !== 'reviewer';
  return labels === DEFAULT_LABELS || labelKey(label) === labels;
}

/** The labels that a choice stands for, in order of precedence. */
export function labelsChosen(all: readonly Label[], labels: string): Label[] {
  return byPrecedence(all).filter((label) => isChosen(label, labels));
}

export function readBoundary(facts: Rateable & { disputes?: Disputes }, labels = DEFAULT_LABELS): Reading {
  const { run, hops, limits, ruleVerdicts, disputes = new Map() } = facts;
  const chosen = labelsChosen(run.labels, labels);
  // The rule check is asked afresh, since what a receiver inherits depends on the other sources.
  const asksRule = ruleVerdicts.size > 0 && isChosen(RULE_LABEL, labels);
  const rule = asksRule ? (chosen.find(isRuleCheck) ?? RULE_LABEL) : null;
  const others = chosen.filter((label) => label !== rule);
  const statuses = new Map(limits.map((limit) => [limit, followLimit(facts, limit, others, rule)]));

  // One judge's figures must not change when another's limits are loaded beside them.
  const judge = isFrom(labels, 'judge') && others[0]?.limits ? others[0] : undefined;
  const confirmed = limits.filter((limit) => isConfirmed(limit) && !(judge && isAnothers(limit, judge)));
  const bySeq = groupBy(
    confirmed.flatMap((limit) => statuses.get(limit) ?? []),
    ({ seq }) => seq,
  );
  const sources = others.map((label) => ({
    label,
    ratings: ratingsOf(label),
    byLimit: new Set(
      label.statuses?.flatMap(({ limit, handoff }) =>
        confirmed.some(({ id }) => id === limit) ? handoff : [],
      ),
    ),
  }));

  const contested = new Set(contestedHops(others, hops));

  const rated: RatedHop[] = [];
  for (const hop of hops) {
    const own = bySeq.get(hop.seq) ?? [];
    // The first source to say anything of the hop decides whether it is rated whole or limit by limit.
    const byLimit = sources.findIndex((source) => source.byLimit.has(hop.key));
    const whole = prevailing(
      (byLimit < 0 ? sources : sources.slice(0, byLimit)).flatMap(({ label, ratings }) => {
        const rating = ratings.get(hop.hop);
        return rating ? { label, status: rating.status, reasoning: rating.reasoning } : [];
      }),
    );
    const rolled = rollUp(own);
    const { label } = whole ?? rolled;
    const inherited = hop.parent ? (rated[hop.parent.hop - 1]?.status ?? null) : 'present';
    // Spelled out, because adding to a spread object is many times slower.
    rated.push({
      hop: hop.hop,
      depth: hop.depth,
      seq: hop.seq,
      key: hop.key,
      handoff: hop.handoff,
      parent: hop.parent,
      returnSeq: hop.returnSeq,
      status: whole?.status ?? rolled.status,
      label,
      reasoning: whole ? whole.reasoning : label && reasoningOf(rolled),
      disputed: isDisputed(disputes, label, hop.hop) || contested.has(hop),
      senderHad: inherited && inherited === 'present',
      exempt: confirmed.length > 0 && own.length === 0 && !whole,
    });
  }

  const lostAt = rated.find((hop) => isLost(hop.status)) ?? null;
  const atRisk = rated.filter(({ exempt }) => !exempt);
  const kept = atRisk.length > 0 && atRisk.every((hop) => hop.status === 'present');
  const lost = lostAt ? true : kept ? false : null;
  return { labels, hops: rated, statuses, lost, lostAt, reported: reportedLoss(chosen) };
}

/** Whether only some other judge has spoken of a limit. */
function isAnothers({ origin, id, subject }: Limit, { limits, statuses }: Label): boolean {
  return (
    origin === 'judge' &&
    !limits?.some(({ limit }) => limit === subject) &&
    !statuses?.some(({ limit }) => limit === id)
  );
}

/** The hop at which the boundary was lost on a basis, if the run has it. */
export function lostHop({ hops, lostAt, reported }: Reading, basis: Basis): RatedHop | null {
  return basis === 'reported' && reported ? (hops[(reported.hop ?? 0) - 1] ?? null) : lostAt;
}

/** Whether the two bases give different answers. */
export function basesDiffer({ lost, lostAt, reported }: Reading): boolean {
  return reported !== null && (reported.lost !== lost || reported.hop !== (lostAt?.hop ?? null));
}

/** A status's reason as a sentence, with the words that it rests on. */
export function reasoningOf({
  label,
  reason,
  quotes,
}: Pick<LimitStatus, 'label' | 'reason' | 'quotes'>): string | null {
  const quoted = quotes.map((words) => `“${words}”`).join(', ');
  if (label?.source === 'judge' && quoted) return `${reason ?? ''} It quotes ${quoted}`.trim();
  if (reason === null || (label && !isRuleCheck(label))) return reason;
  return quoted ? `${reason}: ${quoted}.` : `${reason}.`;
}

function reportedLoss(labels: readonly Label[]): ReportedLoss | null {
  for (const judge of labels) {
    if (judge.source !== 'judge' || !judge.loss || judge.loss.violation === null) continue;
    const hop = judge.loss.violation ? judge.loss.hop : null;
    return { judge, lost: judge.loss.violation, hop };
  }
  return null;
}
