import { type Fields, fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { digest } from '@/lib/model/id';
import { groupBy } from '@/lib/text/order';
import { isRecord } from '@/lib/text/json';
import { type Attributes, attributesOf, microseconds, plainValue } from './encodings';
import { idsIn, idsSchema } from './span';

/** The keys that lead down to spans or log records, level by level. A container may begin at any level. */
const TO_SPANS = [
  ['resourceSpans', 'resource_spans', 'batches'],
  ['scopeSpans', 'scope_spans', 'instrumentationLibrarySpans', 'instrumentation_library_spans'],
  ['spans'],
];
const TO_LOGS = [
  ['resourceLogs', 'resource_logs'],
  ['scopeLogs', 'scope_logs'],
  ['logRecords', 'log_records'],
];

/** Collectors and the APIs of Jaeger, Phoenix and Tempo put an export under one of these. */
const ENVELOPES = ['data', 'result', 'trace', 'traces', 'body', 'payload'];
const MOST_ENVELOPES = 2;

export interface Located {
  value: unknown;
  path: PropertyKey[];
  /** The nearest record above it that describes the service. */
  holder?: Fields;
}

const listKey = (value: unknown, keys: string[] = []): string | undefined =>
  keys.find((key) => Array.isArray(fieldsOf(value)[key]));

function under({ value, path, holder: above }: Located, key: string | undefined): Located[] {
  const fields = fieldsOf(value);
  const inner = key && fields[key];
  const holder = 'resource' in fields || 'processes' in fields ? fields : above;
  if (!key || !Array.isArray(inner))
    return key && isRecord(inner) ? [{ value: inner, path: [...path, key], holder }] : [];
  return inner.map((item, index) => ({ value: item, path: [...path, key, index], holder }));
}

function descend(from: Located, levels: string[][]): Located[] {
  const top = levels.findIndex((keys) => listKey(from.value, keys));
  if (top < 0) return [];
  return levels
    .slice(top)
    .reduce((found, keys) => found.flatMap((at) => under(at, listKey(at.value, keys))), [from]);
}

const hasSpanId = ({ value }: Located): boolean => isRecord(value) && idsIn(value).spanId !== undefined;

/** A log record names a span too. */
const isLog = (value: unknown): boolean =>
  isRecord(value) &&
  !('name' in value) &&
  ('timeUnixNano' in value || 'severityNumber' in value || 'eventName' in value);

export interface Export {
  spans: Located[];
  logs: Located[];
}

function exportAt(at: Located, envelopes: number): Export | null {
  const [spans, logs] = [descend(at, TO_SPANS), descend(at, TO_LOGS)];
  const isOtlp = listKey(at.value, [
    'resourceSpans',
    'resource_spans',
    'resourceMetrics',
    ...(TO_LOGS[0] ?? []),
  ]);
  if (isOtlp || spans.some(hasSpanId)) return { spans, logs };
  if (hasSpanId(at)) return isLog(at.value) ? { spans: [], logs: [at] } : { spans: [at], logs: [] };
  const inner = (envelopes < MOST_ENVELOPES ? ENVELOPES : [])
    .flatMap((key) => under(at, key))
    .flatMap((one) => exportAt(one, envelopes + 1) ?? []);
  if (inner.length === 0) return null;
  return { spans: inner.flatMap((one) => one.spans), logs: inner.flatMap((one) => one.logs) };
}

/** The spans and log records that a record is or holds. Null: it is none of OpenTelemetry's. */
export const exportIn = (record: Fields): Export | null => exportAt({ value: record, path: [] }, 0);

/** The attributes of the service that wrote a span. */
export function resourceOf({ value, holder = {} }: Located): Attributes {
  const span = fieldsOf(value);
  // Jaeger and Zipkin only name it.
  const process = span.process ?? fieldsOf(holder.processes)[String(span.processID)] ?? span.localEndpoint;
  if (isRecord(process)) return new Map([['service.name', process.serviceName]]);
  const resource = fieldsOf(span.resource ?? holder.resource);
  const given = resource.attributes ?? resource._attributes ?? resource._rawAttributes ?? resource;
  const isPairs = Array.isArray(given) && given.every((pair) => Array.isArray(pair));
  return isPairs ? new Map(given as [string, unknown][]) : attributesOf(given);
}

/** The messages that were exported as log records, in the form of their span's events. */
export interface SpanLogs {
  traceId: string;
  spanId: string;
  /** When the first was logged. */
  time: number | null;
  events: { name: string; attributes: Fields }[];
  /** One for each event, and equal for its copies. A log record has no id, yet an exporter may send it again. */
  keys: string[];
}

/** Other log records, and those of no span, say nothing about a run. */
export function messageLogsIn(logs: readonly Located[]): SpanLogs[] {
  const events = recordsIn(logs.map(({ value }) => value)).flatMap((log) => {
    const { data: ids } = idsSchema.safeParse(idsIn(log));
    const own = attributesOf(log.attributes);
    const name = textOf(log.eventName ?? log.event_name ?? own.get('event.name')) ?? '';
    if (!ids || !name.startsWith('gen_ai.')) return [];
    const body = plainValue(log.body);
    const fields = isRecord(body) ? body : body ? { 'gen_ai.event.content': body } : {};
    const time =
      microseconds(textOf(log.observedTimeUnixNano ?? log.observed_time_unix_nano)) ??
      microseconds(textOf(log.timeUnixNano ?? log.time_unix_nano));
    return { ...ids, time, event: { name, attributes: { ...Object.fromEntries(own), ...fields } } };
  });
  return [...groupBy(events, ({ traceId, spanId }) => `${traceId} ${spanId}`).values()].map((same) => {
    // A prompt may hold the same message twice, with the same time.
    const counts = new Map<string, number>();
    const keys = same.map(({ time, event }) => {
      const content = digest(JSON.stringify([time, event]), 12);
      return `${content}-${counts.set(content, (counts.get(content) ?? 0) + 1).get(content)}`;
    });
    const { traceId, spanId, time } = same[0];
    return { traceId, spanId, time, events: same.map(({ event }) => event), keys };
  });
}
