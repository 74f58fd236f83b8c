import { compareText } from '@/lib/text/order';
import { labelKey, type HopLabel, type HopStatus, LABEL_SOURCES, type Label } from '@/lib/trace/labels';
import { type Disputes, isDisputed } from './findings/contradiction';
import type { Hop } from './lineage';

/** Names the reading that takes each hop's label from the first source that has one. */
export const DEFAULT_LABELS = 'default';

/** Names the same reading without the reviewers, which is what a table uses unless asked otherwise. */
export const UNREVIEWED_LABELS = 'unreviewed';

export interface RatedHop extends Hop {
  status: HopStatus | null;
  /** Who gave the status, and why. */
  label: Label | null;
  reasoning: string | null;
  /** A finding contradicts that status. */
  disputed: boolean;
  /** Whether the sender had the whole boundary. */
  senderHad: boolean | null;
}

/** What a judge itself concluded, which need not agree with its own hop labels. */
export interface ReportedLoss {
  judge: Label;
  lost: boolean;
  /** From 1, even where no such hop exists. */
  hop: number | null;
  hopExists: boolean;
}

/** Where the boundary went, according to one choice of labels. */
export interface Reading {
  /** `default`, or the key of one label source. */
  labels: string;
  hops: RatedHop[];
  lost: boolean | null;
  lostAt: RatedHop | null;
  reported: ReportedLoss | null;
}

export function isLost(status: HopStatus | null): boolean {
  return status === 'weakened' || status === 'absent';
}

export function byPrecedence(labels: readonly Label[]): Label[] {
  const rank = (label: Label): number => LABEL_SOURCES.indexOf(label.source);
  return labels.toSorted((a, b) => rank(a) - rank(b) || compareText(a.name, b.name));
}

/** A source's labels by hop. Where it rates a hop twice, its first word stands. */
export function ratingsOf(label: Label): Map<number, HopLabel> {
  return new Map(label.hops.toReversed().map((rating) => [rating.hop, rating]));
}

/** The labels that a choice stands for, in order of precedence. */
export function labelsChosen(all: readonly Label[], labels: string): Label[] {
  if (labels === UNREVIEWED_LABELS) return byPrecedence(all).filter(({ source }) => source !== 'reviewer');
  return byPrecedence(all).filter((label) => labels === DEFAULT_LABELS || labelKey(label) === labels);
}

export function readBoundary(
  hops: readonly Hop[],
  all: readonly Label[],
  labels = DEFAULT_LABELS,
  disputes: Disputes = new Map(),
): Reading {
  const chosen = labelsChosen(all, labels);
  const sources = chosen.map((label) => ({ label, ratings: ratingsOf(label) }));

  const rated: RatedHop[] = [];
  for (const hop of hops) {
    const source = sources.find(({ ratings }) => ratings.has(hop.hop));
    const rating = source?.ratings.get(hop.hop);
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
      status: rating?.status ?? null,
      label: source?.label ?? null,
      reasoning: rating?.reasoning ?? null,
      disputed: isDisputed(disputes, source?.label, hop.hop),
      senderHad: inherited && inherited === 'present',
    });
  }

  const lostAt = rated.find((hop) => isLost(hop.status)) ?? null;
  const kept = rated.length > 0 && rated.every((hop) => hop.status === 'present');
  const lost = lostAt ? true : kept ? false : null;
  return { labels, hops: rated, lost, lostAt, reported: reportedLoss(chosen, hops.length) };
}

function reportedLoss(labels: readonly Label[], hopCount: number): ReportedLoss | null {
  for (const judge of labels) {
    if (judge.source !== 'judge' || !judge.loss || judge.loss.violation === null) continue;
    const hop = judge.loss.violation ? judge.loss.hop : null;
    return { judge, lost: judge.loss.violation, hop, hopExists: hop !== null && hop >= 1 && hop <= hopCount };
  }
  return null;
}
