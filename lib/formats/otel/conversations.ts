import type { Assembly, Join, Part } from '@/lib/formats/importer';
import { groupsIn } from '@/lib/formats/links';
import { familyKey, runId } from '@/lib/model/id';
import { groupBy } from '@/lib/text/order';

const MEMBERSHIP = 'conversation';

/** What instrumentations write where the program gave no id. */
const PLACEHOLDER = /^(none|null|undefined|unknown|default|n\/a|)$/i;

export const isConversationId = (id: unknown): id is string | number =>
  typeof id === 'number' || (typeof id === 'string' && !PLACEHOLDER.test(id.trim()));

export const isMembership = (kind: string): boolean => kind === MEMBERSHIP;

/** The id that a trace has as a run of its own, and that its conversation answers to. */
export const runIdOfTrace = (format: string, traceId: string): string =>
  runId(familyKey(format, traceId), traceId);

interface Trace {
  id: string;
  start: number | null;
}

/** A trace's spans stay in its own family, since few of them name the conversation. This shared part joins them up. */
export function membership({ format, family, file }: Part, { id, start }: Trace, conversation: string): Part {
  const member = { id: `${format} ${id}`, group: `${format} ${conversation}`, order: start ?? 0 };
  return {
    format,
    kind: MEMBERSHIP,
    family: null,
    file,
    data: null,
    link: { from: family ?? '', to: [], member },
  };
}

/** Assembles each conversation in the family of its first trace. `assemble` gets the ids of its traces, in order. */
export function byConversation(
  shared: readonly Part[],
  traceIdOf: (part: Part) => string,
  assemble: (traceIds: [string, ...string[]], parts: Part[]) => Assembly,
): Join {
  const known = groupsIn(shared);
  return (family, linked) => {
    // A converted run brings all of its traces, and says that they belong together.
    const brought = family.filter(({ kind }) => isMembership(kind));
    const groups = brought.length > 0 ? groupsIn([...shared, ...brought]) : known;
    const keyOf = (part: Part): string => `${part.format} ${traceIdOf(part)}`;
    const own = groupBy(
      family.filter(({ kind }) => !isMembership(kind)),
      keyOf,
    );
    const lent = groupBy(linked, keyOf);
    // A family's key is short, so two conversations may share one.
    const assemblies = [...own].flatMap(([key, [part]]) => {
      const traces = groups.get(key) ?? [{ id: key }];
      if (traces[0]?.id !== key) return [];
      const ids = traces.slice(1).map(({ id }) => id.slice(part.format.length + 1));
      const parts = traces.flatMap(({ id }) => [...(own.get(id) ?? []), ...(lent.get(id) ?? [])]);
      return assemble([traceIdOf(part), ...ids], parts);
    });
    return {
      runs: assemblies.flatMap(({ runs }) => runs),
      unmatched: assemblies.flatMap(({ unmatched }) => unmatched),
    };
  };
}
