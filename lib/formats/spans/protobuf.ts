import { base64Encode, BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { bytesToHex } from '@noble/hashes/utils';
import type { Fields } from '@/lib/formats/payload';
import { allBytes, type Content } from '@/lib/io/bytes';
import type { Reading } from '@/lib/io/records';
import { messageOf } from '@/lib/text/errors';

/** The file is read whole. docs/formats.md states this. */
const MAX_BYTES = 1e9;
/** Each level of a nested value is three messages. */
const MAX_DEPTH = 120;

/** The tags of a message's first and second fields, where these hold bytes or messages. */
const [FIRST, SECOND] = [0x0a, 0x12];

type Decode = (reader: BinaryReader, depth: number) => unknown;

/** By field number: its name in OTLP/JSON, how to read it, and whether it repeats. */
type Message = Record<number, [name: string, decode: Decode, repeats?: true]>;

function decode(fields: Message, bytes: Uint8Array, depth: number): Fields {
  if (depth > MAX_DEPTH) throw new Error('a value is nested too deeply');
  const reader = new BinaryReader(bytes);
  const message: Fields = {};
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    const [name, read, repeats] = fields[number] ?? [];
    if (!name || !read) reader.skip(type);
    else if (repeats) ((message[name] ??= []) as unknown[]).push(read(reader, depth));
    else message[name] = read(reader, depth);
  }
  return message;
}

const nested =
  (fields: () => Message): Decode =>
  (reader, depth) =>
    decode(fields(), reader.bytes(), depth + 1);
const text: Decode = (reader) => reader.string();
const count: Decode = (reader) => reader.uint32();
const flags: Decode = (reader) => reader.fixed32();
const time: Decode = (reader) => String(reader.fixed64());
const id: Decode = (reader) => bytesToHex(reader.bytes());

const value: Decode = nested(() => ANY_VALUE);
const pair = nested(() => ({ 1: ['key', text], 2: ['value', value] }));

const ANY_VALUE: Message = {
  1: ['stringValue', text],
  2: ['boolValue', (reader) => reader.bool()],
  3: ['intValue', (reader) => String(reader.int64())],
  4: ['doubleValue', (reader) => reader.double()],
  5: ['arrayValue', nested(() => ({ 1: ['values', value, true] }))],
  6: ['kvlistValue', nested(() => ({ 1: ['values', pair, true] }))],
  7: ['bytesValue', (reader) => base64Encode(reader.bytes())],
};

/** Attributes, followed by the number of those that were dropped. */
const attributesAt = (number: number): Message => ({
  [number]: ['attributes', pair, true],
  [number + 1]: ['droppedAttributesCount', count],
});

const IDS: Message = { 1: ['traceId', id], 2: ['spanId', id], 3: ['traceState', text] };

const SPAN: Message = {
  ...IDS,
  4: ['parentSpanId', id],
  5: ['name', text],
  6: ['kind', count],
  7: ['startTimeUnixNano', time],
  8: ['endTimeUnixNano', time],
  ...attributesAt(9),
  11: ['events', nested(() => ({ 1: ['timeUnixNano', time], 2: ['name', text], ...attributesAt(3) })), true],
  12: ['droppedEventsCount', count],
  13: ['links', nested(() => ({ ...IDS, ...attributesAt(4), 6: ['flags', flags] })), true],
  14: ['droppedLinksCount', count],
  15: ['status', nested(() => ({ 2: ['message', text], 3: ['code', count] }))],
  16: ['flags', flags],
};

const LOG_RECORD: Message = {
  1: ['timeUnixNano', time],
  2: ['severityNumber', count],
  3: ['severityText', text],
  5: ['body', value],
  ...attributesAt(6),
  8: ['flags', flags],
  9: ['traceId', id],
  10: ['spanId', id],
  11: ['observedTimeUnixNano', time],
  12: ['eventName', text],
};

/** By signal, the fields that lead from a request down to its records. */
export const REQUEST_LEVELS = {
  traces: ['resourceSpans', 'scopeSpans', 'spans'],
  logs: ['resourceLogs', 'scopeLogs', 'logRecords'],
} as const;

export type Signal = keyof typeof REQUEST_LEVELS;

/** One export request, with its resources and scopes, as OTLP/JSON. Throws if it is not valid. */
export function decodeRequest(bytes: Uint8Array, signal: Signal): Fields {
  const [resources, scopes, records] = REQUEST_LEVELS[signal];
  const scope: Message = {
    1: ['scope', nested(() => ({ 1: ['name', text], 2: ['version', text], ...attributesAt(3) }))],
    2: [records, nested(() => (signal === 'traces' ? SPAN : LOG_RECORD)), true],
    3: ['schemaUrl', text],
  };
  const resource: Message = {
    1: ['resource', nested(() => attributesAt(1))],
    2: [scopes, nested(() => scope), true],
    3: ['schemaUrl', text],
  };
  return decode({ 1: [resources, nested(() => resource), true] }, bytes, 0);
}

/** Requests of spans and of log records are laid out alike. Only a span begins with bytes, its trace's id. */
const item: Decode = (reader, depth) => {
  const bytes = reader.bytes();
  return bytes[0] === FIRST
    ? { span: decode(SPAN, bytes, depth) }
    : { log: decode(LOG_RECORD, bytes, depth) };
};

const RESOURCE: Message = {
  1: ['resource', nested(() => ({ 1: ['attributes', pair, true] }))],
  2: ['scopes', nested(() => ({ 2: ['items', item, true] })), true],
};

/** The collector's file exporter writes each request's length before it, in four bytes. */
const FRAME = 4;

const isFramed = (head: Uint8Array): boolean => head[0] !== FIRST;

/** Whether a file that begins so is OTLP in protobuf. A text may begin with a line feed too, but has no control bytes. */
export function beginsProtobuf(head: Uint8Array): boolean {
  const request = head.subarray(isFramed(head) ? FRAME : 0, 4096);
  const length = request.subarray(1, 6).findIndex((byte) => byte < 0x80) + 1;
  return (
    request[0] === FIRST && [FIRST, SECOND].includes(request[length + 1] ?? 0) && request.includes(SECOND)
  );
}

/** Gives each resource's spans and log records as OTLP/JSON does. */
export async function* readProtobuf({ head, chunks }: Content): AsyncGenerator<Reading> {
  const bytes = await allBytes(chunks, MAX_BYTES);
  if (!bytes) return yield { reason: `OTLP in protobuf of more than ${MAX_BYTES / 1e9} GB; split it` };
  const file = new BinaryReader(bytes);
  let [start, requestEnd] = [0, isFramed(head) ? 0 : Infinity];
  try {
    while (file.pos < file.len) {
      start = file.pos;
      if (start >= requestEnd) {
        requestEnd = start + FRAME + new DataView(bytes.buffer, bytes.byteOffset).getUint32(start);
        file.fixed32();
        continue;
      }
      const [number, type] = file.tag();
      if (number !== 1 || type !== WireType.LengthDelimited) throw new Error('expected a resource');
      const { resource, scopes = [] } = decode(RESOURCE, file.bytes(), 0) as {
        resource?: Fields;
        scopes?: { items?: Fields[] }[];
      };
      const items = scopes.flatMap((scope) => scope.items ?? []);
      const [spans, logRecords] = ['span', 'log'].map((kind) => items.flatMap((one) => one[kind] ?? []));
      const request = {
        resourceSpans: [{ resource, scopeSpans: [{ spans }] }],
        resourceLogs: [{ scopeLogs: [{ logRecords }] }],
      };
      yield { value: request, place: [`byte ${start}`] };
    }
  } catch (error) {
    yield { reason: `byte ${start}: not valid OTLP in protobuf: ${messageOf(error)}` };
  }
}
