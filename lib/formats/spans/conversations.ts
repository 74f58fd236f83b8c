import type { Assembly, Join, Part } from '@/lib/formats/importer';
import { groupsIn, isMembership, membership, membershipsOf } from '@/lib/formats/links';
import { recordsIn } from '@/lib/formats/payload';
import { familyKey, familyOfRun, runId } from '@/lib/model/id';
import { type Run } from '@/lib/model/run';
import { groupBy } from '@/lib/text/order';
import { RepeatPacker } from './repeats';

/** What instrumentations write where the program gave no id. */
const PLACEHOLDER = /^(none|null|undefined|unknown|default|n\/a|)$/i;

const isConversationId = (id: unknown): id is string | number =>
  typeof id === 'number' || (typeof id === 'string' && !PLACEHOLDER.test(id.trim()));

/** The id that a trace has as a run of its own, and that its conversation answers to. */
const runIdOfTrace = (format: string, traceId: string): string => runId(familyKey(format, traceId), traceId);

/** What one file has said so far: which traces belong together, and the prompts that need not be kept again. */
export class FileMemory {
  private readonly traces = new Map<string, { conversations: string[]; start: number | null }>();
  private readonly packer = new RepeatPacker();

  /**
   * A trace's spans stay in its own family, since few of them name the conversation. These shared parts join it to each
   * conversation and say when it ran, unless the file has given them already.
   */
  join(part: Part, traceId: string, ids: readonly unknown[], time: number | null): Part[] {
    const before = this.traces.get(traceId) ?? { conversations: [], start: null };
    const conversations = [
      ...new Set([...before.conversations, ...ids.filter(isConversationId).map(String)]),
    ];
    const start = before.start ?? time;
    this.traces.set(traceId, { conversations, start });
    return conversations.slice(start === before.start ? before.conversations.length : 0).map((id) =>
      membership(part, {
        id: runIdOfTrace(part.format, traceId),
        group: `${part.format} ${id}`,
        order: start ?? Number.MAX_SAFE_INTEGER,
      }),
    );
  }

  withoutRepeats(record: Record<string, unknown>, traceId: string, spanId: string): Record<string, unknown> {
    const conversation = this.traces.get(traceId)?.conversations[0];
    const scope = conversation === undefined ? `trace ${traceId}` : `conversation ${conversation}`;
    return this.packer.pack(record, scope, `${traceId.slice(-8)}-${spanId}`);
  }
}

/** A finished run's records as parts again, with what says that its traces belong together. */
export function partsOfConversation(run: Run, records: Record<string, unknown>): Part[] {
  const [{ format, id }, file] = [run, run.source_file ?? ''];
  const parts = Object.entries(records).flatMap(([kind, list]) =>
    recordsIn(list).map((data) => ({ format, kind, family: familyOfRun(id), file, data })),
  );
  return parts.length > 0 ? [...parts, ...membershipsOf(run, file)] : [];
}

/** The traces of one conversation. */
export interface Conversation extends Pick<Run, 'id' | 'aliases'> {
  /** Of the first. */
  traceId: string;
  /** Trace by trace, in order. */
  parts: Part[];
}

/** Assembles each conversation in the family of its first trace. */
export function byConversation(
  shared: readonly Part[],
  traceIdOf: (part: Part) => string,
  assemble: (conversation: Conversation) => Assembly,
): Join {
  const known = groupsIn(shared);
  const byRunId = (parts: readonly Part[]): Map<string, [Part, ...Part[]]> => {
    const traces = groupBy(
      parts.filter(({ kind }) => !isMembership(kind)),
      traceIdOf,
    );
    return new Map([...traces].map(([traceId, own]) => [runIdOfTrace(own[0].format, traceId), own]));
  };
  return (family, linked) => {
    // A packed run brings all of its traces, and says that they belong together.
    const brought = family.filter(
      ({ kind, link }) => isMembership(kind) && !known.has(link?.member?.id ?? ''),
    );
    const groups = brought.length > 0 ? groupsIn([...shared, ...family]) : known;
    const [own, lent] = [byRunId(family), byRunId(linked)];
    // A family's key is short, so two conversations may share one.
    const assemblies = [...own].flatMap(([id, [first]]) => {
      const [leader = id, ...aliases] = groups.get(id) ?? [];
      if (leader !== id) return [];
      const parts = [id, ...aliases].flatMap((one) => [...(own.get(one) ?? []), ...(lent.get(one) ?? [])]);
      return assemble({ id, ...(aliases.length > 0 && { aliases }), traceId: traceIdOf(first), parts });
    });
    return {
      runs: assemblies.flatMap(({ runs }) => runs),
      unmatched: assemblies.flatMap(({ unmatched }) => unmatched),
    };
  };
}
