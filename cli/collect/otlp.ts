// The messages of OTLP/HTTP, in its two encodings: https://opentelemetry.io/docs/specs/otlp/
import { BinaryWriter, WireType } from '@bufbuild/protobuf/wire';
import type { Fields } from '@/lib/formats/payload';
import { exportIn } from '@/lib/formats/spans/containers';
import { decodeRequest, REQUEST_LEVELS, type Signal } from '@/lib/formats/spans/protobuf';
import { spanSchema } from '@/lib/formats/spans/span';
import { parseJson } from '@/lib/io/json';
import { MAX_RECORD_CHARACTERS } from '@/lib/io/limits';
import { isRecord } from '@/lib/text/json';

export const [PROTOBUF, JSON_TYPE] = ['application/x-protobuf', 'application/json'] as const;
export type Encoding = typeof PROTOBUF | typeof JSON_TYPE;

export interface Rejection {
  count: number;
  /** Of the first. */
  reason: string;
}

export interface ExportRequest {
  /** What is accepted, as one line of OTLP/JSON. Null: nothing. */
  line: string | null;
  rejected: Rejection | null;
}

/** Throws if the body is no such request. Whatever is accepted can be read again from a file. */
export function readRequest(body: Uint8Array, signal: Signal, encoding: Encoding): ExportRequest {
  const request =
    encoding === PROTOBUF
      ? decodeRequest(body, signal)
      : parsed(new TextDecoder().decode(body).trim() || '{}');
  if (!isRecord(request)) throw new Error('it is not a JSON object');
  const other = REQUEST_LEVELS[signal === 'traces' ? 'logs' : 'traces'][0];
  const [resources, scopes, records] = REQUEST_LEVELS[signal];
  if (other in request && !(resources in request))
    throw new Error(`it has ${other}, which go to the other path`);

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
  if (line && encoding === PROTOBUF) parsed(line);
  // OTLP has unknown fields ignored, but records under them must not pass for stored.
  const count = Math.max(faults.length, sent - accepted);
  const reason = faults[0] ?? `it is not under ${resources}, ${scopes} and ${records}`;
  return { line, rejected: count > 0 ? { count, reason } : null };
}

function parsed(text: string): unknown {
  if (text.length > MAX_RECORD_CHARACTERS) throw new Error('it is too long as JSON; send smaller batches');
  const result = parseJson(text, 1);
  if ('reason' in result) throw new Error(result.reason);
  return result.value;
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
  rejected: Rejection | null,
): Uint8Array | string {
  if (!rejected) return encoding === PROTOBUF ? '' : '{}';
  const errorMessage = `The first that was rejected: ${rejected.reason}`;
  const field = signal === 'traces' ? 'rejectedSpans' : 'rejectedLogRecords';
  if (encoding === JSON_TYPE)
    return JSON.stringify({ partialSuccess: { [field]: String(rejected.count), errorMessage } });
  const partial = new BinaryWriter().tag(1, WireType.Varint).int64(rejected.count);
  partial.tag(2, WireType.LengthDelimited).string(errorMessage);
  return new BinaryWriter().tag(1, WireType.LengthDelimited).bytes(partial.finish()).finish();
}

/** A google.rpc.Status. OTLP has no use for its code. */
export function statusBody(encoding: Encoding, message: string): Uint8Array | string {
  if (encoding === JSON_TYPE) return JSON.stringify({ message });
  return new BinaryWriter().tag(2, WireType.LengthDelimited).string(message).finish();
}
