import { compareText, groupBy } from '@/lib/text/order';
import type { Part } from './importer';

/** A member of a group, and the family that holds its parts. */
export interface Placed {
  id: string;
  family: string;
}

/** For each member that these parts name: all of its group, in order. Groups that share a member are one. */
export function groupsIn(parts: readonly Part[]): Map<string, Placed[]> {
  const members = parts
    .flatMap(({ link }) => (link?.member ? { ...link.member, family: link.from } : []))
    .sort((a, b) => a.order - b.order || compareText(a.id, b.id));
  const [byId, byGroup] = [groupBy(members, ({ id }) => id), groupBy(members, ({ group }) => group)];
  const joined = new Map<string, Placed[]>();
  for (const first of byId.keys()) {
    if (joined.has(first)) continue;
    const all: Placed[] = [];
    const reached = new Set([first]);
    for (const id of reached) {
      joined.set(id, all);
      for (const { group } of byId.get(id) ?? []) {
        for (const other of byGroup.get(group) ?? []) reached.add(other.id);
        byGroup.delete(group);
      }
    }
  }
  for (const [id, [{ family }]] of byId) joined.get(id)?.push({ id, family });
  return joined;
}

/**
 * Some files cannot name the family that they belong with: a teammate's transcript does not know its lead.
 * A shared part then links one family to others, whose parts it is lent when it is assembled.
 *
 * Returns, for each family that has links, all those that it reaches.
 */
export function linkedFamilies(shared: readonly Part[]): Map<string, string[]> {
  const ofGroups = [...new Set(groupsIn(shared).values())].flatMap(([first, ...others]) =>
    first && others.length > 0 ? { from: first.family, to: others.map(({ family }) => family) } : [],
  );
  const links = groupBy(
    [...shared.flatMap(({ link }) => (link?.to.length ? link : [])), ...ofGroups],
    ({ from }) => from,
  );
  return new Map(
    [...links.keys()].map((family) => {
      const reached = new Set([family]);
      // A set's iterator also visits what is added on the way.
      for (const next of reached)
        for (const other of links.get(next)?.flatMap(({ to }) => to) ?? []) reached.add(other);
      return [family, [...reached].slice(1)];
    }),
  );
}
