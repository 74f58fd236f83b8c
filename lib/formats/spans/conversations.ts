import type { RecordImporter } from '@/lib/formats/by-record';
import { type Assembly, type Clues, isPart, type Join, type Part } from '@/lib/formats/importer';
import { groupsIn, isMembership, membership, membershipsOf } from '@/lib/formats/links';
import { fieldsOf, recordsIn } from '@/lib/formats/payload';
import { familyKey, familyOfRun, runId } from '@/lib/model/id';
import type { Run } from '@/lib/model/run';
import { groupBy } from '@/lib/text/order';
import { isCounted, isGenerated, isStock, type Words, wordsOf } from './clues';
import { RepeatPacker } from './repeats';
import type { Span } from './span';

/** A trace may begin with a router's or a guardrail's prompt, which has no history. */
const MOST_PROMPTS = 4;

/** The id that a trace has as a run of its own, and that its conversation answers to. */
const runIdOfTrace = (format: string, traceId: string): string => runId(familyKey(format, traceId), traceId);

/** What one record says of its trace. */
export interface TraceMention {
  traceId: string;
  sessionIds: readonly string[];
  owners?: Clues['owners'];
  span?: Span;
}

interface Trace extends Words, Pick<Clues, 'owners'> {
  conversations: string[];
  start: number | null;
  /** How many of its model calls have been looked at, and when the earliest began. */
  prompts: number;
  promptedAt: number;
}

/** What one file has said so far: which traces belong together, and the prompts that need not be kept again. */
export class SplitState {
  private readonly traces = new Map<string, Trace>();
  private readonly packer = new RepeatPacker();

  /**
   * A trace's spans stay in its own family, since few of them name the conversation. These shared parts join it to each
   * conversation and say when it ran, unless the file has given them already.
   */
  join(part: Pick<Part, 'format' | 'file'>, { traceId, sessionIds, owners, span }: TraceMention): Part[] {
    const trace = this.traces.get(traceId) ?? {
      ...{ conversations: [], start: null, prompts: 0, promptedAt: Infinity },
      ...{ owners: {}, said: [], recalled: [], repeated: [] },
    };
    this.traces.set(traceId, trace);
    const stateOf = (): string => JSON.stringify({ ...trace, prompts: trace.prompts > 0, promptedAt: 0 });
    const before = stateOf();
    trace.conversations = [...new Set([...trace.conversations, ...sessionIds])];
    trace.start ??= span?.start ?? null;
    const { conversations } = trace;
    // Another service may have spans in the trace, but a session is of the one that names it.
    const { user } = owners ?? {};
    trace.owners = { ...(sessionIds.length > 0 ? owners : user && { user }), ...trace.owners };
    if (span && (conversations.length === 0 || !conversations.every(isGenerated)))
      this.notePrompt(trace, span);
    if (conversations.length === 0 || stateOf() === before) return [];
    const { said, recalled, repeated } = trace;
    // Only a model's recorded prompt can show that a trace does not go on with the one before.
    const isAfresh = trace.prompts > 0 && recalled.length === 0;
    // Services pass a generated id on to one another, so only its user and its environment tell its uses apart.
    const person = Object.fromEntries(
      Object.entries(trace.owners).filter(([kind]) => kind === 'user' || kind === 'environment'),
    );
    return conversations.map((id) =>
      membership(part, {
        id: runIdOfTrace(part.format, traceId),
        group: `${part.format} ${id}`,
        order: trace.start ?? Number.MAX_SAFE_INTEGER,
        clues: isGenerated(id)
          ? { isStock: false, owners: person, said: [], recalled: [], repeated: [] }
          : {
              isStock: isStock(id) || (isAfresh && isCounted(id)),
              owners: trace.owners,
              said,
              recalled,
              repeated,
            },
      }),
    );
  }

  private notePrompt(trace: Trace, span: Span): void {
    const start = span.start ?? Infinity;
    const most = trace.conversations.length > 0 ? MOST_PROMPTS : 1;
    const words = (trace.prompts < most || start < trace.promptedAt) && wordsOf(span);
    if (!words) return;
    if (words.isModel)
      [trace.prompts, trace.promptedAt] = [trace.prompts + 1, Math.min(trace.promptedAt, start)];
    for (const key of ['said', 'recalled', 'repeated'] as const)
      trace[key] = [...new Set([...trace[key], ...words[key]])].slice(0, 4 * MOST_PROMPTS);
  }

  withoutRepeats(record: Record<string, unknown>, traceId: string, spanId: string): Record<string, unknown> {
    const conversation = this.traces.get(traceId)?.conversations[0];
    const scope = conversation === undefined ? `trace ${traceId}` : `conversation ${conversation}`;
    return this.packer.pack(record, scope, `${traceId.slice(-8)}-${spanId}`);
  }
}

/** The shared parts that splitting these stored records again gives. */
export function linksOfStored(parts: readonly Part[], split: RecordImporter['split']): Part[] {
  return parts
    .flatMap(({ data, file }) => [...split(fieldsOf(data), file)])
    .filter(isPart)
    .filter(({ family }) => family === null);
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
