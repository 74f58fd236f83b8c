import { groupBy } from '@/lib/text/order';
import type { Part } from './importer';

/**
 * Some files cannot name the family that they belong with: a teammate's transcript does not know its lead.
 * A shared part then links one family to others, whose parts it is lent when it is assembled.
 *
 * Returns, for each family that has links, all those that it reaches.
 */
export function linkedFamilies(shared: readonly Part[]): Map<string, string[]> {
  const links = groupBy(
    shared.flatMap(({ link }) => link ?? []),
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
