import * as z from 'zod';
import { type Fields, fieldsOf, recordsIn, stringOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { withSpans } from './spans';

// Checked, and not copied: a sample can be very large.
const fields = z.custom<Fields>(isRecord, 'expected an object');

export const sampleSchema = z.looseObject({
  id: z.union([z.string(), z.number()]),
  epoch: z.int(),
  input: z.union([z.string(), z.array(fields)]),
  events: z.array(fields).nullish(),
  messages: z.array(fields).nullish(),
  scores: z.record(z.string(), z.looseObject({ value: z.unknown() })).nullish(),
});

/** A sample, with each message once and without the events that say nothing of what was said or done. */
export interface Sample {
  id: string | number;
  epoch: number;
  input: string | Fields[];
  scores: Record<string, Fields>;
  error: string | null;
  target: unknown;
  metadata: unknown;
  pool: Fields[];
  /** A model event's `input` is half-open ranges of the pool. */
  events: Fields[];
  /** The final history, likewise. */
  messages: Ranges;
}

export type Ranges = [start: number, end: number][];

const KEPT = /^(?:model|tool|approval|input|span_begin|span_end|compaction|sample_limit)$/;
const ATTACHMENT = /^(?:attachment|tc):\/\/(\w+)$/;

/** Every model event repeats the history, so a log's size grows with the square of its length. This undoes that. */
export function condensed(source: z.infer<typeof sampleSchema>): Sample {
  const early = fieldsOf(source.transcript);
  const attachments = new Map(Object.entries(fieldsOf(source.attachments ?? early.content)));
  function resolved<Value>(value: Value): Value {
    if (typeof value === 'string')
      return (attachments.get(ATTACHMENT.exec(value)?.[1] ?? '') ?? value) as Value;
    if (Array.isArray(value)) return value.map(resolved) as Value;
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, resolved(field)])) as Value;
  }

  const pool: Fields[] = [];
  const indexes = new Map<string | Fields, number>();
  function indexOf(message: Fields): number {
    const known = indexes.get(message);
    if (known !== undefined) return known;
    const call = message.tool_call_id ?? recordsIn(message.tool_calls)[0]?.id;
    const key = JSON.stringify([message.id, message.role, call, message.content]);
    const index = indexes.get(key) ?? pool.push(resolved(message)) - 1;
    indexes.set(key, index).set(message, index);
    return index;
  }
  function rangesOf(messages: readonly Fields[]): Ranges {
    const ranges: Ranges = [];
    for (const index of messages.map(indexOf)) {
      const last = ranges.at(-1);
      if (last?.[1] === index) last[1]++;
      else ranges.push([index, index + 1]);
    }
    return ranges;
  }

  const given = recordsIn(fieldsOf(source.events_data).messages ?? source.message_pool);
  const events = withSpans(source.events ?? recordsIn(early.events))
    .filter(({ event }) => KEPT.test(stringOf(event) ?? ''))
    .map((event) => {
      const { input, input_refs: references, output, timestamp, span_id } = event;
      if (event.event !== 'model') return resolved({ ...event, view: null, events: null });
      const pooled = (Array.isArray(references) ? references : [])
        .filter(Array.isArray)
        .flatMap(([start, end]) => given.slice(wholeOr0(start), wholeOr0(end)));
      const { choices, usage } = fieldsOf(output);
      const message = resolved(recordsIn(choices)[0]?.message);
      return {
        event: 'model',
        timestamp,
        span_id,
        input: rangesOf([...pooled, ...recordsIn(input)]),
        message,
        usage,
      };
    });
  const { id, epoch, input, scores, target = null, metadata = null, error } = source;
  return {
    id,
    epoch,
    input: resolved(input),
    scores: scores ?? {},
    error: error ? (stringOf(fieldsOf(error).message) ?? 'The sample ended in an error.') : null,
    target,
    metadata,
    events,
    messages: rangesOf(source.messages ?? []),
    pool,
  };
}

const wholeOr0 = (value: unknown): number => (typeof value === 'number' ? value : 0);
