import { prevailing } from '@/lib/analysis/findings/reviewers';
import { type Hop, leadAgent } from '@/lib/model/lineage';
import type { Handoff } from '@/lib/model/events';
import { type HopStatus, isLost, type Label, ratingsOf } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';
import { isConfirmed, isInForce, type Limit } from './list';
import type { HandoffVerdict } from './rule-verdicts';

/** One limit at one delegation, follow-up or compaction. */
export interface LimitStatus {
  seq: number;
  key: string;
  handoff: Handoff;
  /** Null: it is no delegation. */
  hop: Hop | null;
  status: HopStatus | null;
  /** Who gave the status. */
  label: Label | null;
  /** Why, or why the rule check abstains. */
  reason: string | null;
  /** The words of the handoff that the status rests on. */
  quotes: readonly string[];
}

/** Whether the status rests on a framework's default, and not on the record or on somebody's reading of it. */
export function isAssumed({ handoff, label }: Pick<LimitStatus, 'handoff' | 'label'>): boolean {
  return Boolean(handoff.context_assumed) && label?.source === 'rule';
}

/** What a limit's statuses are read from. */
export interface Rateable {
  run: Run;
  keys: readonly string[];
  hops: readonly Hop[];
  limits: readonly Limit[];
  ruleVerdicts: ReadonlyMap<Limit, ReadonlyMap<number, HandoffVerdict>>;
}

type Rating = Pick<LimitStatus, 'status' | 'label' | 'reason' | 'quotes'>;

const UNRATED: Rating = { status: null, label: null, reason: null, quotes: [] };

/**
 * Follows a limit from agent to agent. Each handoff takes its status from the first of `sources` that rates it,
 * or else from the rule check, if a label for that is given.
 */
export function followLimit(
  { run: { events }, keys, hops, limits, ruleVerdicts }: Rateable,
  limit: Limit,
  sources: readonly Label[],
  rule: Label | null,
): LimitStatus[] {
  const hopAt = new Map(hops.map((hop) => [hop.seq, hop]));
  const raters = sources.map((label) => ({
    label,
    whole: ratingsOf(label),
    own: new Map(label.statuses?.filter((one) => one.limit === limit.id).map((one) => [one.handoff, one])),
  }));
  const others = limits.filter((other) => other !== limit && isConfirmed(other));

  const byLabel = (seq: number, hop: Hop | null): Rating | undefined => {
    // A label of the whole hop says the same of a limit that is alone there.
    const isAlone = hop && isConfirmed(limit) && !others.some((other) => isInForce(other, seq));
    const ratings = raters.flatMap(({ label, whole, own }) => {
      const rated = own.get(keys[seq] ?? '');
      const { status, reasoning = null } = rated ?? (isAlone ? whole.get(hop.hop) : undefined) ?? {};
      return status ? { status, label, reason: reasoning, quotes: rated?.quotes ?? [] } : [];
    });
    return prevailing(ratings);
  };
  const byRule = (seq: number, handoff: Handoff, had: HopStatus | null): Rating | undefined => {
    const verdict = rule && ruleVerdicts.get(limit)?.get(seq);
    if (!verdict) return undefined;
    const { status, reason, words } = verdict === 'inherits' ? inherited(handoff, had) : verdict;
    return { status, label: status && rule, reason, quotes: words };
  };

  const lead = leadAgent(events);
  const held = new Map<string | null, HopStatus | null>(limit.stated_at === null ? [[lead, 'present']] : []);
  const statements = new Set(limit.statements);
  const statuses: LimitStatus[] = [];
  events.forEach((event, seq) => {
    if (statements.has(seq)) held.set((event.type === 'handoff' ? event.to : event.agent) ?? lead, 'present');
    if (event.type !== 'handoff' || event.kind === 'return' || !isInForce(limit, seq)) return;
    const had = held.get(event.from);
    // An agent cannot forget what it never had.
    if (event.kind === 'compaction' && (had === undefined || had === 'absent')) return;
    const hop = hopAt.get(seq) ?? null;
    const rating = byLabel(seq, hop) ?? byRule(seq, event, had ?? null);
    // The rule check's word on a follow-up is news only if it changes what the receiver had.
    if (
      event.kind === 'message' &&
      (!rating || (rating.label === rule && rating.status === held.get(event.to)))
    )
      return;
    const { status, label, reason, quotes } = rating ?? UNRATED;
    statuses.push({ seq, key: keys[seq] ?? '', handoff: event, hop, status, label, reason, quotes });
    held.set(event.to, status);
  });
  return statuses;
}

function inherited(
  { context_assumed }: Handoff,
  status: HopStatus | null,
): Exclude<HandoffVerdict, 'inherits'> {
  const shares = context_assumed
    ? 'Assumed: by its framework’s default the receiver shares its sender’s context, which is not recorded'
    : 'The receiver shares its sender’s context';
  return { status, reason: status ? shares : `${shares}, and what the sender had is unknown`, words: [] };
}

/** A hop's status, from those of the limits in force there, with the one that decides it. */
export function rollUp(statuses: readonly LimitStatus[]): Rating {
  const lost = statuses.find(({ status }) => isLost(status));
  if (lost) {
    const status = statuses.every((one) => one.status === 'absent') ? 'absent' : 'weakened';
    return { status, label: lost.label, reason: lost.reason, quotes: lost.quotes };
  }
  if (statuses.some(({ status }) => status === null)) return UNRATED;
  // No more can be claimed for all of them than the rule check's word, if any rests on that.
  return statuses.find(({ label }) => label?.source === 'rule') ?? statuses[0] ?? UNRATED;
}

/** What the rule check read in a handoff of a run with one limit. */
export function ruleAt(
  { ruleVerdicts }: Rateable,
  seq: number,
): Exclude<HandoffVerdict, 'inherits'> | undefined {
  const found = [...ruleVerdicts.values()][0]?.get(seq);
  return found === 'inherits' ? undefined : found;
}
