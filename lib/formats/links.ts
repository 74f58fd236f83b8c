import { compareText, groupBy } from '@/lib/text/order';
import { hasChosenId } from '@/lib/model/fingerprint';
import { digest, familyOfRun } from '@/lib/model/id';
import { idsOf, type Run } from '@/lib/model/run';
import type { Member, Part } from './importer';
import { withoutReusedIds } from './sessions';

const MEMBERSHIP = 'conversation';

export const isMembership = (kind: string): boolean => kind === MEMBERSHIP;

/** Links between families that cannot name each other lead through a hub, which has no parts of its own. */
export const hubOf = (format: string, name: string): string => `hub ${digest(`${format} ${name}`, 16)}`;
export const isHub = (family: string): boolean => family.startsWith('hub ');

/** The shared part that puts a run into a group, whose first run takes in the others and answers to their ids. */
export function membership({ format, file }: Pick<Part, 'format' | 'file'>, member: Member): Part {
  const link = { from: familyOfRun(member.id), to: [], member };
  return { format, kind: MEMBERSHIP, family: null, file, data: null, link };
}

/** Those of a finished run, so that a late part of any of its traces still finds it. */
export function membershipsOf(run: Run, file: string): Part[] {
  if (!run.aliases?.length || hasChosenId(run)) return [];
  return idsOf(run).map((id, order) =>
    membership({ format: run.format, file }, { id, group: run.id, order }),
  );
}

/** For each run that these parts put into a group: the ids of all in it, in order. Groups that share a run are one. */
export function groupsIn(parts: readonly Part[]): Map<string, string[]> {
  const members = withoutReusedIds(
    parts
      .flatMap(({ link }) => link?.member ?? [])
      .sort((a, b) => a.order - b.order || compareText(a.id, b.id)),
  );
  const [byId, byGroup] = [groupBy(members, ({ id }) => id), groupBy(members, ({ group }) => group)];
  const joined = new Map<string, string[]>();
  for (const first of byId.keys()) {
    if (joined.has(first)) continue;
    const all: string[] = [];
    const reached = new Set([first]);
    for (const id of reached) {
      joined.set(id, all);
      for (const { group } of byId.get(id) ?? []) {
        for (const other of byGroup.get(group) ?? []) reached.add(other.id);
        byGroup.delete(group);
      }
    }
  }
  for (const id of byId.keys()) joined.get(id)?.push(id);
  return joined;
}

/**
 * Some files cannot name the family that they belong with: a teammate's transcript does not know its lead.
 * A shared part then links one family to others, whose parts it is lent when it is assembled.
 *
 * Returns, for each family that reaches others, all of those.
 */
export function linkedFamilies(shared: readonly Part[]): Map<string, string[]> {
  const ofGroups = [...new Set(groupsIn(shared).values())].flatMap(([first, ...others]) =>
    first && others.length > 0 ? { from: familyOfRun(first), to: others.map(familyOfRun) } : [],
  );
  const links = groupBy(
    [...shared.flatMap(({ link }) => (link?.to.length ? link : [])), ...ofGroups],
    ({ from }) => from,
  );
  return new Map(
    [...links.keys()].flatMap((family): [string, string[]][] => {
      if (isHub(family)) return [];
      const reached = new Set([family]);
      // A set's iterator also visits what is added on the way.
      for (const next of reached)
        for (const other of links.get(next)?.flatMap(({ to }) => to) ?? []) reached.add(other);
      const others = [...reached].slice(1).filter((other) => !isHub(other));
      return others.length > 0 ? [[family, others]] : [];
    }),
  );
}
