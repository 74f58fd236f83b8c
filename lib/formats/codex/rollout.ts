import { EMPTY } from '@/lib/formats/causes';
import { isUniqueCallId } from '@/lib/formats/chat/messages';
import { forkLinks, kinLinks } from '@/lib/formats/forks';
import { type FileHead, type OpenFile, type Part, type Problem, problemAt } from '@/lib/formats/importer';
import { type Fields, fieldsOf, stringOf, wholeOf } from '@/lib/formats/payload';
import { sessionParts } from '@/lib/formats/threads/sessions';
import { millisecondsOf } from '@/lib/formats/time';
import { isRecord } from '@/lib/text/json';

export const FORMAT = 'codex';

export interface Line {
  timestamp?: unknown;
  ordinal?: unknown;
  type: string;
  payload: Fields;
}

export interface Rollout {
  meta: Fields;
  lines: Line[];
  /** The ordinal after that of its last line, where lines have one. */
  end?: number;
}

export const createdAt = (meta: Fields): number => millisecondsOf(meta.timestamp);

/** Files that share their first call are copies of one history, if its id was given only once. */
function firstCallIn(lines: readonly Line[]): string | null {
  const id = stringOf(lines.find(({ payload }) => payload.call_id)?.payload.call_id);
  return isUniqueCallId(id) ? id : null;
}

/** Other events repeat, for display, what the response items hold. */
const EVENTS =
  /^(?:user_message|item_completed|token_count|thread_rolled_back|(?:exec_command|patch_apply|mcp_tool_call)_end|(?:task|turn)_(?:started|complete|aborted))$/;

const isLine = ({ type, payload }: Fields): boolean =>
  /^(?:session_meta|response_item|event_msg|turn_context)$/.test(stringOf(type) ?? '') && isRecord(payload);

/** The earliest versions wrote their header and their items bare. */
const isBareHeader = (record: Fields): boolean =>
  typeof record.id === 'string' && 'timestamp' in record && 'instructions' in record && !('type' in record);

export const recognises = ({ head }: FileHead): boolean =>
  head.some(isLine) || (isBareHeader(head[0] ?? {}) && head.some((record) => 'record_type' in record));

export const spawnOf = ({ source }: Fields): Fields =>
  fieldsOf(fieldsOf(fieldsOf(source).subagent).thread_spawn);

function lineOf(record: unknown): Line | null {
  if (!isRecord(record)) return null;
  const { type, payload, timestamp, ordinal } = record;
  if (isBareHeader(record)) return { type: 'session_meta', payload: record };
  if ('record_type' in record) return { type: 'state', payload: {} };
  if (typeof type !== 'string') return null;
  if (isRecord(payload)) return { timestamp, ordinal, type, payload };
  const isItem = /^(?:message|reasoning|\w+_call(?:_output)?)$/.test(type);
  if (isItem) return { type: 'response_item', payload: record };
  return isLine({ type, payload: {} }) || type === 'compacted' ? null : { type, payload: {} };
}

interface OpenRollout extends Rollout {
  length: number;
  opened: unknown;
  origins: Set<string>;
}

export async function* read({ path: file, records }: OpenFile): AsyncGenerator<Part | Problem> {
  let rollout: OpenRollout | undefined;
  // A fork replays the header of each session that it descends from. Any other header is that of a joined file.
  let ancestor: unknown;
  for await (const reading of records) {
    if ('reason' in reading) {
      // Codex may be writing that line just now.
      if (!reading.isUnfinished && reading.reason !== EMPTY) yield { file, reason: reading.reason };
      continue;
    }
    const line = lineOf(reading.value);
    const { id, forked_from_id, history_base, type } = line?.payload ?? {};
    if (!line || (line.type === 'session_meta' && !stringOf(id))) {
      yield problemAt(reading.place, { file, reason: 'not a valid Codex record' });
    } else if (line.type === 'session_meta') {
      const isSame = id === rollout?.meta.id;
      const isNextPage = isSame && history_base && line.payload.timestamp !== rollout?.meta.timestamp;
      if (isSame && !isNextPage && line.timestamp !== rollout?.opened) continue;
      // Older versions mark a fork only by its origin's header, right after its own.
      if (rollout?.length === 0 && !isSame && createdAt(line.payload) < createdAt(rollout.meta)) {
        rollout.meta = { ...rollout.meta, forked_from_id: rollout.meta.forked_from_id ?? id };
        rollout.origins.add(String((ancestor = id)));
      }
      if (id !== ancestor) {
        if (rollout) yield* partsOf(rollout, file);
        rollout = { meta: line.payload, lines: [], length: 0, opened: line.timestamp, origins: new Set() };
      }
      ancestor = forked_from_id;
      if (typeof ancestor === 'string') rollout?.origins.add(ancestor);
    } else if (!rollout) {
      const reason = 'a Codex rollout that does not begin with its session_meta record';
      return yield problemAt(reading.place, { file, reason });
    } else {
      rollout.length++;
      const ordinal = wholeOf(line.ordinal);
      if (ordinal !== null) rollout.end = ordinal + 1;
      if (line.type !== 'event_msg' || EVENTS.test(stringOf(type) ?? '')) rollout.lines.push(line);
    }
  }
  if (rollout) yield* partsOf(rollout, file);
}

function* partsOf(
  { meta, lines, end, length, origins }: OpenRollout,
  file: string,
): Generator<Part | Problem> {
  const { subagent, internal } = fieldsOf(meta.source);
  const helper = fieldsOf(subagent).other ?? stringOf(subagent) ?? internal;
  if ((helper && helper !== 'review') || meta.thread_source === 'guardian_review')
    return yield {
      file,
      reason: "the record of one of Codex's own helpers, not a session",
      cause: 'foreign',
    };

  const id = stringOf(meta.id) ?? '';
  const parent = stringOf(spawnOf(meta).parent_thread_id ?? (subagent ? meta.parent_thread_id : null));
  const spawns = lines.some(({ payload }) => payload.name === 'spawn_agent');
  yield* sessionParts(
    FORMAT,
    file,
    { id, parent, length, source: { meta, lines, ...(end && { end }) } },
    spawns,
  );
  const base = stringOf(fieldsOf(meta.history_base).thread_id);
  if (base && base !== id) origins.add(base);
  if (parent) return;
  yield* forkLinks(FORMAT, file, id, origins);
  const call = firstCallIn(lines);
  if (call) yield* kinLinks(FORMAT, file, id, `copies of ${call}`);
}
