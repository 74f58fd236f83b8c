import { base64Encode, BinaryReader, WireType } from '@bufbuild/protobuf/wire';
import { bytesToHex } from '@noble/hashes/utils';
import type { Fields } from '@/lib/formats/payload';
import { allBytes, type Content } from '@/lib/io/bytes';
import type { Reading } from '@/lib/io/records';
import { messageOf } from '@/lib/text/errors';
import { CUT_MARK, markCutRecords, MAX_NESTING } from './deep-values';

/** The file is read whole. docs/formats.md states this. */
const MAX_BYTES = 1e9;

/** The tags of a message's first and second fields, where these hold bytes or messages. */
const [FIRST, SECOND] = [0x0a, 0x12];

interface Progress {
  /** How many lists and maps are open. */
  nesting: number;
  isCut: boolean;
}

type Decode = [type: WireType, read: (reader: BinaryReader, progress: Progress) => unknown];

/** By field number: its name in OTLP/JSON, how to read it, and whether it repeats. */
type Message = Record<number, [name: string, decode: Decode, repeats?: true]>;

function decode(fields: Message, bytes: Uint8Array, progress: Progress): Fields {
  const reader = new BinaryReader(bytes);
  const message: Fields = {};
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    const field = fields[number];
    if (!field) {
      reader.skip(type);
      continue;
    }
    const [name, [expected, read], repeats] = field;
    if (type !== expected) throw new Error(`${name} has the wrong type`);
    if (repeats) ((message[name] ??= []) as unknown[]).push(read(reader, progress));
    else message[name] = read(reader, progress);
  }
  return message;
}

const { Varint, Bit32, Bit64, LengthDelimited } = WireType;

const nested = (fields: Message): Decode => [
  LengthDelimited,
  (reader, progress) => decode(fields, reader.bytes(), progress),
];
const text: Decode = [LengthDelimited, (reader) => reader.string()];
const count: Decode = [Varint, (reader) => reader.uint32()];
const flags: Decode = [Bit32, (reader) => reader.fixed32()];
const time: Decode = [Bit64, (reader) => String(reader.fixed64())];
const id: Decode = [LengthDelimited, (reader) => bytesToHex(reader.bytes())];

const value: Decode = [
  LengthDelimited,
  (reader, progress) => {
    const isDeepest = progress.nesting++ === MAX_NESTING;
    const fields = decode(isDeepest ? DEEPEST_VALUE : ANY_VALUE, reader.bytes(), progress);
    progress.nesting--;
    return fields;
  },
];
const pair = nested({ 1: ['key', text], 2: ['value', value] });

const ANY_VALUE: Message = {
  1: ['stringValue', text],
  2: ['boolValue', [Varint, (reader) => reader.bool()]],
  3: ['intValue', [Varint, (reader) => String(reader.int64())]],
  4: ['doubleValue', [Bit64, (reader) => reader.double()]],
  5: ['arrayValue', nested({ 1: ['values', value, true] })],
  6: ['kvlistValue', nested({ 1: ['values', pair, true] })],
  7: ['bytesValue', [LengthDelimited, (reader) => base64Encode(reader.bytes())]],
};

const cutOff: Decode = [
  LengthDelimited,
  (reader, progress) => {
    reader.bytes();
    progress.isCut = true;
    return CUT_MARK;
  },
];

const DEEPEST_VALUE: Message = { ...ANY_VALUE, 5: ['stringValue', cutOff], 6: ['stringValue', cutOff] };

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
  11: ['events', nested({ 1: ['timeUnixNano', time], 2: ['name', text], ...attributesAt(3) }), true],
  12: ['droppedEventsCount', count],
  13: ['links', nested({ ...IDS, ...attributesAt(4), 6: ['flags', flags] }), true],
  14: ['droppedLinksCount', count],
  15: ['status', nested({ 2: ['message', text], 3: ['code', count] })],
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

const INSTRUMENT_NAME = /^[a-z][\w./:-]*$/i;

/**
 * The requests of all signals are laid out alike, down to their records. A span begins with its trace's id and a
 * metric with its name, and only the span has a start time, as its seventh field.
 */
function signalOf(record: Uint8Array): Signal | 'metrics' {
  if (record[0] !== FIRST) return 'logs';
  const reader = new BinaryReader(record.subarray(1));
  if (!INSTRUMENT_NAME.test(reader.string())) return 'traces';
  while (reader.pos < reader.len) {
    const [number, type] = reader.tag();
    if (number === 7 && type === Bit64) return 'traces';
    reader.skip(type);
  }
  return 'metrics';
}

const RECORDS = { traces: SPAN, logs: LOG_RECORD };

/** One export request, with its resources and scopes, as OTLP/JSON. Throws if it is not valid. */
export function decodeRequest(bytes: Uint8Array, signal: Signal): { value: Fields; isCut: boolean } {
  const [resources, scopes, records] = REQUEST_LEVELS[signal];
  const record: Decode = [
    LengthDelimited,
    (reader, progress) => {
      const own = reader.bytes();
      const found = signalOf(own);
      // A span that lacks its trace's id looks like a log record, and is rejected by itself.
      if (found !== signal && found !== 'logs') throw new Error(`it holds ${found}`);
      return decode(RECORDS[signal], own, progress);
    },
  ];
  const scope: Message = {
    1: ['scope', nested({ 1: ['name', text], 2: ['version', text], ...attributesAt(3) })],
    2: [records, record, true],
    3: ['schemaUrl', text],
  };
  const resource: Message = {
    1: ['resource', nested(attributesAt(1))],
    2: [scopes, nested(scope), true],
    3: ['schemaUrl', text],
  };
  const progress = { nesting: 0, isCut: false };
  const request = decode({ 1: [resources, nested(resource), true] }, bytes, progress);
  if (progress.isCut) markCutRecords(request);
  return { value: request, isCut: progress.isCut };
}

/** A file may hold every signal. Metrics say nothing about a run. */
const item: Decode = [
  LengthDelimited,
  (reader, progress) => {
    const bytes = reader.bytes();
    const signal = signalOf(bytes);
    return signal === 'metrics' ? {} : { [signal]: decode(RECORDS[signal], bytes, progress) };
  },
];

const RESOURCE: Message = {
  1: ['resource', nested({ 1: ['attributes', pair, true] })],
  2: ['scopes', nested({ 2: ['items', item, true] }), true],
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
      if (number !== 1 || type !== LengthDelimited) throw new Error('expected a resource');
      const progress = { nesting: 0, isCut: false };
      const { resource, scopes = [] } = decode(RESOURCE, file.bytes(), progress) as {
        resource?: Fields;
        scopes?: { items?: Fields[] }[];
      };
      const items = scopes.flatMap((scope) => scope.items ?? []);
      const [spans, logRecords] = ['traces', 'logs'].map((kind) => items.flatMap((one) => one[kind] ?? []));
      const request = {
        resourceSpans: [{ resource, scopeSpans: [{ spans }] }],
        resourceLogs: [{ scopeLogs: [{ logRecords }] }],
      };
      if (progress.isCut) markCutRecords(request);
      yield { value: request, place: [`byte ${start}`] };
    }
  } catch (error) {
    yield { reason: `byte ${start}: not valid OTLP in protobuf: ${messageOf(error)}` };
  }
}
