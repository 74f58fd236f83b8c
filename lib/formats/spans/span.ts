import * as z from 'zod';
import { type Fields, fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import {
  type Attributes,
  attributesOf,
  inNanoseconds,
  microseconds,
  normalId,
  SPAN_ID_DIGITS,
  statusOf,
  TRACE_ID_DIGITS,
} from './encodings';

export interface SpanEvent {
  name: string;
  attributes: Attributes;
}

const DROPPED = [
  'droppedAttributesCount',
  'droppedEventsCount',
  'dropped_attributes_count',
  'dropped_events_count',
];

const scalar = z.union([z.string(), z.number()], 'expected a string or a number');

const idSchema = (digits: number): z.ZodType<string> =>
  scalar.transform((id) => normalId(id, digits)).pipe(z.string('an id cannot be empty or zero'));

const timeSchema = scalar.nullish().transform(microseconds);

/** Exporters name the same field in several ways. */
export function idsIn(span: Fields): Record<'traceId' | 'spanId' | 'parentSpanId', unknown> {
  const context = fieldsOf(span.context ?? span.spanContext ?? span._spanContext);
  // Jaeger lists a span's links, which may lead to other traces, among its references.
  const references = recordsIn(span.references).filter(
    ({ traceID = span.traceID }) => traceID === span.traceID,
  );
  const reference = references.find(({ refType }) => refType === 'CHILD_OF') ?? references[0];
  const parent = fieldsOf(span.parent ?? span.parentSpanContext ?? reference);
  // Zipkin and the JavaScript SDK's console exporter write a bare `id`.
  const bare = 'traceId' in span && 'duration' in span ? span.id : undefined;
  return {
    traceId:
      span.traceId ??
      span.trace_id ??
      span.traceID ??
      context.trace_id ??
      context.traceId ??
      span['context.trace_id'],
    spanId:
      span.spanId ??
      span.span_id ??
      span.spanID ??
      context.span_id ??
      context.spanId ??
      span['context.span_id'] ??
      bare,
    parentSpanId:
      span.parentSpanId ??
      span.parent_span_id ??
      span.parent_id ??
      span.parentId ??
      parent.span_id ??
      parent.spanId ??
      parent.spanID,
  };
}

const COLUMN = 'attributes.';

/** A data frame has a column for each attribute. */
function columnsOf(span: Fields): Fields {
  const columns = Object.entries(span).filter(([key, value]) => key.startsWith(COLUMN) && value !== null);
  return Object.fromEntries(columns.map(([key, value]) => [key.slice(COLUMN.length), value]));
}

function eventOf(event: Fields): SpanEvent {
  const attributes = attributesOf(event.attributes ?? event.fields);
  // Jaeger keeps an event's name among its fields.
  return { name: textOf(event.name ?? event.event_name ?? attributes.get('event')) ?? '', attributes };
}

function withStandardFields(span: unknown): unknown {
  if (!isRecord(span)) return span;
  const status = fieldsOf(span.status);
  const given = span.attributes ?? span.tags ?? columnsOf(span);
  const attributes = Array.isArray(given) || isRecord(given) ? attributesOf(given) : undefined;
  const start = inNanoseconds(span.start_time ?? span.startTime ?? span.timestamp);
  const lasted = typeof span.duration === 'number' ? Number(start) + span.duration * 1000 : undefined;
  const tagged = attributes?.get('otel.status_code') ?? (attributes?.get('error') === true ? 'error' : null);
  const { traceId, spanId, parentSpanId } = idsIn(span);
  // Node makes a new shape for each object that begins with a spread and adds to it, which slows all that reads it.
  return {
    traceId,
    spanId,
    parentSpanId,
    name: span.name ?? span.operationName ?? '',
    kind: textOf(span.span_kind),
    start: span.startTimeUnixNano ?? span.start_time_unix_nano ?? start,
    end:
      span.endTimeUnixNano ??
      span.end_time_unix_nano ??
      inNanoseconds(span.end_time ?? span.endTime) ??
      (lasted || null),
    status: statusOf(status.code ?? status.status_code ?? span.status_code ?? tagged),
    statusMessage:
      textOf(
        status.message ??
          status.description ??
          span.status_message ??
          attributes?.get('otel.status_description'),
      ) || null,
    attributes,
    events: recordsIn(span.events ?? span.span_events ?? span.logs).map(eventOf),
    hasDropped: DROPPED.some((key) => Number(span[key] ?? attributes?.get(`otel.${key}`)) > 0),
  };
}

export const spanSchema = z.preprocess(
  withStandardFields,
  z.object({
    traceId: idSchema(TRACE_ID_DIGITS),
    spanId: idSchema(SPAN_ID_DIGITS),
    parentSpanId: scalar.nullish().transform((id) => normalId(id, SPAN_ID_DIGITS)),
    name: z.string(),
    /** Phoenix moves OpenInference's kind out of the attributes. */
    kind: z.string().nullable(),
    start: timeSchema,
    end: timeSchema,
    status: z.enum(['ok', 'error']).nullable(),
    statusMessage: z.string().nullable(),
    attributes: z.custom<Attributes>(Boolean, 'expected a list or an object'),
    events: z.custom<SpanEvent[]>(),
    /** Whether the SDK left out attributes or events, as it does beyond 128 of either. */
    hasDropped: z.boolean(),
  }),
);

export const idsSchema = z.object({ traceId: idSchema(TRACE_ID_DIGITS), spanId: idSchema(SPAN_ID_DIGITS) });

export type Span = z.infer<typeof spanSchema> & {
  /** Its record names spans below it that are not loaded. */
  lacksChildren?: boolean;
};

/** The value of the first of these attributes that is set. */
export function attribute({ attributes }: Pick<Span, 'attributes'>, ...keys: string[]): unknown {
  return keys.map((key) => attributes.get(key)).find((value) => value !== undefined && value !== null);
}

export function textAttribute(span: Span, ...keys: string[]): string | null {
  return textOf(attribute(span, ...keys)) || null;
}
