import * as z from 'zod';
import { fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import {
  type Attributes,
  attributesOf,
  microseconds,
  normalId,
  SPAN_ID_DIGITS,
  statusOf,
  TRACE_ID_DIGITS,
} from './encodings';

const scalar = z.union([z.string(), z.number()], 'expected a string or a number');

const idSchema = (digits: number): z.ZodType<string> =>
  scalar.transform((id) => normalId(id, digits)).pipe(z.string('an id cannot be empty or zero'));

const timeSchema = scalar.nullish().transform(microseconds);

/** Exporters name the same field in several ways. */
function underOneName(span: unknown): unknown {
  if (!isRecord(span)) return span;
  const status = fieldsOf(span.status);
  return {
    traceId: span.traceId ?? span.trace_id ?? fieldsOf(span.context).trace_id,
    spanId: span.spanId ?? span.span_id ?? fieldsOf(span.context).span_id,
    parentSpanId: span.parentSpanId ?? span.parent_span_id ?? span.parent_id ?? fieldsOf(span.parent).span_id,
    name: span.name ?? '',
    start: span.startTimeUnixNano ?? span.start_time_unix_nano ?? span.start_time ?? span.startTime,
    end: span.endTimeUnixNano ?? span.end_time_unix_nano ?? span.end_time ?? span.endTime,
    status: statusOf(status.code ?? status.status_code ?? span.status_code),
    statusMessage: textOf(status.message ?? status.description ?? span.status_message) || null,
    attributes: span.attributes ?? [],
    events: recordsIn(span.events ?? span.span_events).map((event) => ({
      name: textOf(event.name ?? event.event_name) ?? '',
      attributes: attributesOf(event.attributes),
    })),
  };
}

export const spanSchema = z.preprocess(
  underOneName,
  z.object({
    traceId: idSchema(TRACE_ID_DIGITS),
    spanId: idSchema(SPAN_ID_DIGITS),
    parentSpanId: scalar.nullish().transform((id) => normalId(id, SPAN_ID_DIGITS)),
    name: z.string(),
    start: timeSchema,
    end: timeSchema,
    status: z.enum(['ok', 'error']).nullable(),
    statusMessage: z.string().nullable(),
    attributes: z
      .custom((value) => Array.isArray(value) || isRecord(value), 'expected a list or an object')
      .transform(attributesOf),
    events: z.array(z.object({ name: z.string(), attributes: z.custom<Attributes>() })),
  }),
);

export type Span = z.infer<typeof spanSchema>;

/** The value of the first of these attributes that is set. */
export function attribute({ attributes }: Pick<Span, 'attributes'>, ...keys: string[]): unknown {
  return keys.map((key) => attributes.get(key)).find((value) => value !== undefined && value !== null);
}

export function textAttribute(span: Span, ...keys: string[]): string | null {
  return textOf(attribute(span, ...keys)) || null;
}
