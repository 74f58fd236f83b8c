import { familyKey } from '@/lib/model/id';
import type { Finding } from '@/lib/model/run';
import { compareText } from '@/lib/text/order';
import type { Part } from './importer';
import { hubOf } from './links';

/*
 * A fork copies the record of its origin. What was done before it counts once: in the oldest loaded session that has it.
 */

/** A link by which the session named `from` is lent the one named `to`. */
export function linkPart(format: string, kind: string, file: string, from: string, to: string): Part {
  const link = { from: familyKey(format, from), to: [familyKey(format, to)] };
  return { format, kind, family: null, file, data: null, link };
}

/** Lends each other all the sessions that give the same `kin`. */
export function kinLinks(format: string, file: string, id: string, kin: string): Part[] {
  const [family, hub] = [familyKey(format, id), hubOf(format, kin)];
  const links = [
    { from: family, to: [hub] },
    { from: hub, to: [family] },
  ];
  return links.map((link) => ({ format, kind: 'fork', family: null, file, data: null, link }));
}

/** Lends a fork its origins, and all their other forks, since the origins may not be loaded. */
export function forkLinks(format: string, file: string, id: string, origins: Iterable<string>): Part[] {
  return [...origins].flatMap((origin) => [
    linkPart(format, 'fork', file, id, origin),
    ...kinLinks(format, file, id, `forks of ${origin}`),
  ]);
}

interface Dated {
  id: string;
  /** In milliseconds. NaN: unknown. */
  created: number;
}

export const isOlder = (a: Dated, b: Dated): boolean =>
  ((a.created || Infinity) - (b.created || Infinity) || compareText(a.id, b.id)) < 0;

/** `shownIn` are the sessions that have some of its inherited work. `keepsSome`: the rest is shown in the fork. */
export function forkFindings(
  origin: string | null | undefined,
  shownIn: readonly string[],
  keepsSome: boolean,
): Finding[] {
  if (shownIn.length === 0 && !keepsSome) return [];
  const message = [
    origin ? `Forked from session ${origin}.` : 'Forked from another session.',
    shownIn.length > 0 &&
      `The calls and delegations that it shares with ${shownIn.toSorted().join(', ')} are shown there only.`,
    keepsSome && 'It inherited calls or delegations whose origin is not loaded, so those count here.',
  ];
  return [{ code: 'forked_session', message: message.filter(Boolean).join(' '), seq: null }];
}
