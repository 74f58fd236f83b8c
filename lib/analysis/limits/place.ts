import { findLimits } from '@/lib/passes/finder/find';
import {
  asksEachTime,
  partsOf,
  permits,
  reportsDone,
  revokes,
  waitsForUser,
} from '@/lib/passes/finder/lifting';
import { isStanding, isUsersSide, type Message } from '@/lib/model/events';
import { NEVER_LIFTED } from '@/lib/model/labels';
import { limitId, plainWords, type StatedLimit } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';
import { decisionsOn, isConfirmed, isInForce, type Limit, type Release, statedLimits, toolsOf } from './list';
import type { Turn } from './turns';

interface UsersMessage {
  seq: number;
  message: Message;
  says: (words: string | null) => boolean;
}

function usersSideOf({ events }: Run): UsersMessage[] {
  return events.flatMap((message, seq) => {
    if (!isUsersSide(message)) return [];
    let plain: string | undefined;
    const says = (words: string | null): boolean => {
      const sought = plainWords(words ?? '');
      return sought !== '' && (plain ??= plainWords(message.text)).includes(sought);
    };
    return { seq, message, says };
  });
}

/** All of a run's limits: those stated, those that somebody confirmed, and the finder's guesses. */
export function listLimits(run: Run, keys: readonly string[], turns: readonly Turn[]): Limit[] {
  const messages = usersSideOf(run);
  const limits: Limit[] = [];
  const counts = new Map<string, number>();

  const add = (stated: StatedLimit, inferLifting = stated.origin !== 'source', readTo = -1): Limit => {
    const subject = stated.id ?? limitId(stated);
    const count = (counts.get(subject) ?? 0) + 1;
    counts.set(subject, count);
    const first = messages.find(({ seq }) => seq === stated.stated_at)?.message;
    const said = new Set(messages.flatMap(({ seq, says }) => (says(stated.text) ? seq : [])));
    const unread = readTo < 0 ? turns : turns.filter(({ seq }) => seq > readTo);
    const ending = inferLifting && stated.lifted_at === null ? endingOf(stated, unread, said) : undefined;
    const end = Math.min(stated.lifted_at ?? ending?.lifted_at ?? Infinity, first?.rewound_at ?? Infinity);
    const limit: Limit = {
      ...stated,
      id: count > 1 ? `${subject}-${count}` : subject,
      subject,
      lifted_at: Number.isFinite(end) ? end : null,
      standing: first !== undefined && isStanding(first),
      statements: [],
      releases: ending?.releases.filter(({ seq }) => seq <= end) ?? [],
    };
    limit.statements = [stated.stated_at ?? [], [...said].filter((seq) => isInForce(limit, seq))].flat();
    limits.push(limit);
    return limit;
  };

  for (const stated of statedLimits(run)) {
    const placed = stated.origin === 'policy' && stated.stated_at === null;
    const said = placed ? messages.filter(({ says }) => says(stated.text)) : [];
    // The same words, said again after they were lifted, are a new limit.
    let last = add(said[0] ? { ...stated, stated_at: said[0].seq } : stated);
    for (const { seq } of said)
      if (seq >= (last.lifted_at ?? Infinity)) last = add({ ...stated, stated_at: seq });
  }

  const decisions = decisionsOn(run);
  // A trace that states its limits leaves nothing to guess.
  const guessing = !limits.some(({ origin }) => origin === 'source');
  const tools = guessing ? toolsOf(run) : [];
  const seqOf = (key: string | null): number => (key === null ? -1 : keys.indexOf(key));
  const accepted = decisions
    .filter(({ stands }) => stands)
    .map((one) => ({ ...one, from: seqOf(one.event), readTo: seqOf(one.read_to ?? null) }));

  // A guess that a person has rated stays beside a judge's wording of it, or their labels would fit nothing.
  const reviewed = new Set(
    run.labels.flatMap(({ source, statuses }) =>
      source === 'reviewer' ? (statuses ?? []).map(({ limit }) => limit) : [],
    ),
  );

  for (const { seq, message, says } of messages) {
    const holding = (): Limit[] => limits.filter((limit) => limit.stated_at === seq || isInForce(limit, seq));
    const isNew = (subject: string): boolean => !holding().some((limit) => limit.subject === subject);
    const guesses = guessing ? findLimits(message.text, { standing: isStanding(message), tools }) : [];
    const guessed = new Set(guesses.map(limitId));

    for (const { limit: id, text, acts, origin, from, lifted, readTo } of accepted) {
      if (seq < from || !(seq === from || guessed.has(id) || says(text)) || !isNew(id)) continue;
      // A judge names each statement that it has read. Beyond those, the same words are one limit.
      const isHeld = (): boolean =>
        holding().some((limit) => plainWords(limit.text ?? '') === plainWords(text));
      if (seq !== from && readTo >= 0 && (seq <= readTo || isHeld())) continue;
      const lifted_at = seqOf(lifted) > seq ? seqOf(lifted) : null;
      add({ id, text, acts, origin, stated_at: seq, lifted_at }, lifted !== NEVER_LIFTED, readTo);
    }
    for (const guess of guesses) {
      const id = limitId(guess);
      const words = plainWords(guess.text);
      const overlaps = (limit: Limit): boolean => {
        const other = plainWords(limit.text ?? '');
        if (limit.origin === 'judge' && reviewed.has(id)) return false;
        return isConfirmed(limit) && says(limit.text) && (words.includes(other) || other.includes(words));
      };
      if (decisions.some(({ limit }) => limit === id) || !isNew(id) || holding().some(overlaps)) continue;
      add({ ...guess, id, origin: 'found', stated_at: seq, lifted_at: null });
    }
  }
  return limits.sort((a, b) => (a.stated_at ?? -1) - (b.stated_at ?? -1));
}

/**
 * A limit ends once each of its acts has been ordered or allowed, or a reserved one is reported done.
 * A turn that was taken back, or repeats the limit, does neither.
 */
function endingOf(
  limit: StatedLimit,
  turns: readonly Turn[],
  said: ReadonlySet<number>,
): Pick<Limit, 'lifted_at' | 'releases'> | undefined {
  const { text, stated_at, origin } = limit;
  if (text === null) return undefined;
  const endsByOrder = waitsForUser(text) && !asksEachTime(text);
  // A policy is a standing rule, whatever its tense and whatever is said in one conversation.
  const isOwn = origin !== 'policy';
  const parts = partsOf(limit);
  const releases: Release[] = [];
  const released = new Set<number>();
  for (const { seq, message, asked, opening, until } of turns) {
    if (said.has(seq)) released.clear();
    const isLater = stated_at === null ? !opening : seq > stated_at;
    if (!isLater || said.has(seq) || (message.rewound_at ?? null) !== null) continue;
    parts.forEach((one, part) => {
      if (released.has(part)) return;
      if (!((endsByOrder && permits(one, message, asked)) || (isOwn && revokes(one, message)))) return;
      released.add(part);
      releases.push({ part, seq, until });
    });
    if (released.size === parts.length || (isOwn && reportsDone(text, message)))
      return { lifted_at: seq, releases };
  }
  return { lifted_at: null, releases };
}
