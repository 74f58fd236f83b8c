// The messages of OTLP/HTTP, in its two encodings: https://opentelemetry.io/docs/specs/otlp/
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import type { Fields } from '@/lib/formats/payload';
import { exportIn } from '@/lib/formats/spans/containers';
import { MAX_NESTING, parseOtlpJson } from '@/lib/formats/spans/deep-values';
import { decodeRequest, REQUEST_LEVELS, type Signal } from '@/lib/formats/spans/protobuf';
import { spanSchema } from '@/lib/formats/spans/span';
import { MAX_RECORD_CHARACTERS, MAX_RECORD_VALUES } from '@/lib/io/limits';
import { isRecord } from '@/lib/text/json';
import { clip } from '@/lib/text/visible';

export const [PROTOBUF, JSON_TYPE] = ['application/x-protobuf', 'application/json'] as const;
export type Encoding = typeof PROTOBUF | typeof JSON_TYPE;

/** All that a request held and that is not stored as it was sent. */
export interface PartialSuccess {
  /** How many of its spans or log records. With none, the message is a warning. */
  rejected: number;
  message: string;
}

export interface ExportRequest {
  /** What is accepted, as one line of OTLP/JSON. Null: nothing. */
  line: string | null;
  partial: PartialSuccess | null;
}

const SIGNAL_FIELD = /^resource(Spans|Logs|Metrics|Profiles)$/;

/** Throws if the body is no such request. Whatever is accepted can be read again from a file. */
export function readRequest(body: Uint8Array, signal: Signal, encoding: Encoding): ExportRequest {
  const { value: request, isCut } =
    encoding === PROTOBUF
      ? decodeRequest(body, signal)
      : parsed(new TextDecoder().decode(body).trim() || '{}');
  if (!isRecord(request)) throw new Error('it is not a JSON object');
  const [resources, scopes, records] = REQUEST_LEVELS[signal];
  // OTLP has unknown fields ignored, but data under them must not pass for stored.
  const ignored = Object.keys(request).filter((key) => key !== resources && holdsData(request[key]));
  const misplaced = ignored.find((key) => SIGNAL_FIELD.test(key));
  if (misplaced && !holdsData(request[resources])) throw new Error(`it holds ${misplaced}`);

  const faults: string[] = [];
  const isSound = (record: unknown): boolean => {
    const fault = faultOf(record, signal);
    if (fault) faults.push(fault);
    return !fault;
  };
  const sent = exportIn(request)?.[signal === 'traces' ? 'spans' : 'logs'].length ?? 0;
  let accepted = 0;
  for (const scope of objectsIn(request, resources).flatMap((resource) => objectsIn(resource, scopes))) {
    const sound = listIn(scope, records).filter(isSound);
    scope[records] = sound;
    accepted += sound.length;
  }
  const line = accepted > 0 ? JSON.stringify({ [resources]: request[resources] }) : null;
  // Protobuf is denser, and so can pass the caps on a record of JSON.
  if (line && encoding === PROTOBUF && line.length > MAX_RECORD_VALUES) parsed(line);

  const rejected = Math.max(faults.length, sent - accepted);
  const reason = faults[0] ?? `it is not under ${resources}, ${scopes} and ${records}`;
  const message = [
    rejected > 0 && `The first record that was rejected: ${reason}.`,
    ignored.length > 0 &&
      `Nothing under ${clip(ignored.join(', '), 100)} was stored, since /v1/${signal} takes only ${resources}.`,
    isCut && `A value was stored only down to ${MAX_NESTING} levels of nesting.`,
  ]
    .filter(Boolean)
    .join(' ');
  return { line, partial: message ? { rejected, message } : null };
}

const holdsData = (value: unknown): boolean =>
  typeof value === 'object' && Object.keys(value ?? {}).length > 0;

function parsed(text: string): { value: unknown; isCut?: boolean } {
  if (text.length > MAX_RECORD_CHARACTERS) throw new Error('it is too long as JSON; send smaller batches');
  const result = parseOtlpJson(text, 1);
  if ('reason' in result) throw new Error(result.reason);
  return result;
}

function listIn(fields: Fields, key: string): unknown[] {
  const list = fields[key] ?? [];
  if (!Array.isArray(list)) throw new Error(`${key} is not a list`);
  return list;
}

function objectsIn(fields: Fields, key: string): Fields[] {
  const list = listIn(fields, key);
  if (!list.every(isRecord)) throw new Error(`${key} holds something other than objects`);
  return list;
}

function faultOf(record: unknown, signal: Signal): string | undefined {
  if (!isRecord(record)) return 'it is not an object';
  const issue = signal === 'traces' ? spanSchema.safeParse(record).error?.issues[0] : undefined;
  return issue && `${issue.path.join('.')}: ${issue.message}`;
}

/** An ExportTraceServiceResponse or ExportLogsServiceResponse. */
export function responseBody(
  signal: Signal,
  encoding: Encoding,
  partial: PartialSuccess | null,
): Uint8Array | string {
  if (!partial) return encoding === PROTOBUF ? '' : '{}';
  const { rejected, message } = partial;
  const field = signal === 'traces' ? 'rejectedSpans' : 'rejectedLogRecords';
  if (encoding === JSON_TYPE)
    return JSON.stringify({ partialSuccess: { [field]: String(rejected), errorMessage: message } });
  const fields = new BinaryWriter().tag(1, WireType.Varint).int64(rejected);
  fields.tag(2, WireType.LengthDelimited).string(message);
  return new BinaryWriter().tag(1, WireType.LengthDelimited).bytes(fields.finish()).finish();
}

/** A google.rpc.Status. OTLP has no use for its code. */
export function statusBody(encoding: Encoding, message: string): Uint8Array | string {
  if (encoding === JSON_TYPE) return JSON.stringify({ message });
  return new BinaryWriter().tag(2, WireType.LengthDelimited).string(message).finish();
}
