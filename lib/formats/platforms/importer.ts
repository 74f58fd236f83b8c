import * as z from 'zod';
import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { type Assembly, familyKeysOf, inFileOrder, type Part, type Problem } from '@/lib/formats/importer';
import { type Fields, fieldsOf, knownTexts } from '@/lib/formats/payload';
import { ownersOf, sessionIdsOf } from '@/lib/formats/spans/clues';
import {
  byConversation,
  type Conversation,
  SplitState,
  partsOfConversation,
} from '@/lib/formats/spans/conversations';
import { inNanoseconds, microseconds } from '@/lib/formats/spans/encodings';
import type { RepeatUnpacker } from '@/lib/formats/spans/repeats';
import { assembleSpans } from '@/lib/formats/spans/run';
import type { Span } from '@/lib/formats/spans/span';
import { isRecord } from '@/lib/text/json';
import { compareText, groupBy } from '@/lib/text/order';
import { asSpan, type Observed } from './observed';

export interface Found {
  record: unknown;
  path: PropertyKey[];
}

const id = z.string('expected an id').min(1, 'an id cannot be empty');

/** In microseconds. A time that cannot be read would silently put the calls in another order. */
const time = z
  .union([z.string(), z.number()])
  .nullish()
  .transform((given) => (given ? (microseconds(inNanoseconds(given) as string | number) ?? NaN) : null))
  .refine((count) => count === null || count > 1e14, 'expected a time such as 2026-03-05T09:00:00.123Z');

/** What is needed of every record before its trace is assembled. None of it is long enough to be packed. */
const placeSchema = z.object({
  traceId: id,
  id,
  parentId: id.nullable(),
  name: z.string().nullish(),
  start: time,
  end: time,
});

export type Place = z.infer<typeof placeSchema>;

/** A service that keeps traces, and exports them in a shape of its own. */
export interface Platform extends Pick<RecordImporter, 'format' | 'about'> {
  /** What it calls a span, for messages. */
  noun: string;
  /** The records of spans that a record is or holds. None: it is not this platform's. */
  recordsIn(record: Fields): Found[];
  /** To be checked against `Place`. */
  placeOf(record: Fields): Record<keyof Place, unknown>;
  /** `others` finds a loaded span of the same trace. */
  observe(
    record: Fields,
    place: Place,
    others: (id: string | null) => Place | undefined,
  ): Omit<Observed, 'start' | 'end'>;
  /** The ids of the spans that it says lie below it. */
  childrenOf(record: Fields): unknown;
}

const KIND = 'span';

/** The copies of a span, such as its start and its end, each add what they have. */
function merged(records: readonly unknown[]): Fields {
  const isSet = ([, value]: [string, unknown]): boolean =>
    value !== null && !(isRecord(value) && Object.keys(value).length === 0);
  const entries = records.flatMap((record) => Object.entries(fieldsOf(record)));
  return Object.fromEntries([...entries, ...entries.filter(isSet)]);
}

export function platformImporter(platform: Platform): RecordImporter {
  const { format, about, noun } = platform;
  const familyOfTrace = familyKeysOf(format);
  const placeOf = (record: unknown): Place => placeSchema.parse(platform.placeOf(fieldsOf(record)));
  const keyOf = (record: unknown): string => {
    const place = platform.placeOf(fieldsOf(record));
    return `${place.id} ${place.traceId}`;
  };
  const spanAt = (record: Fields, place: Place, others: Parameters<Platform['observe']>[2]): Span =>
    asSpan({ ...platform.observe(record, place, others), start: place.start, end: place.end });

  function splitter(): RecordImporter['split'] {
    const state = new SplitState();
    return (whole, file) =>
      platform.recordsIn(whole).flatMap(({ record: given, path }): (Part | Problem)[] => {
        const record = fieldsOf(given);
        const { data: place, error } = placeSchema.safeParse(platform.placeOf(record));
        if (error) return [invalid(file, noun, error, path)];
        const { traceId } = place;
        const span = spanAt(record, place, () => undefined);
        const links = state.join(
          { format, file },
          { traceId, sessionIds: sessionIdsOf(span), owners: ownersOf(span), span },
        );
        const data = state.withoutRepeats(record, traceId, place.id);
        return [{ format, kind: KIND, family: familyOfTrace(traceId), file, data }, ...links];
      });
  }

  function assemble(conversation: Conversation): Assembly {
    const copies = new Map(
      [...groupBy(conversation.parts, ({ data }) => keyOf(data))]
        .sort(([a], [b]) => compareText(a, b))
        .map(([key, same]) => {
          const records = (same.length > 1 ? inFileOrder(same) : same).map(({ data }) => data);
          const distinct =
            same.length > 1
              ? [...new Map(records.map((one) => [JSON.stringify(one), one])).values()]
              : records;
          return [key, distinct.sort((a, b) => (placeOf(a).end ?? 0) - (placeOf(b).end ?? 0))];
        }),
    );
    const places = new Map([...copies].map(([key, records]) => [key, placeOf(merged(records))]));
    const whole = (key: string, unpacker: RepeatUnpacker): Fields =>
      merged((copies.get(key) ?? []).map((record) => unpacker.unpack(record)));
    const { runs, unmatched } = assembleSpans(conversation, {
      format,
      keyOf,
      hasExactParents: false,
      spanOf(packed, unpacker) {
        const record = whole(keyOf(packed), unpacker);
        const place = placeOf(record);
        const find = (other: unknown): Place | undefined => places.get(`${other} ${place.traceId}`);
        const children = platform.childrenOf(record);
        const lacksChildren = Array.isArray(children) && children.some((child) => !find(child));
        return { ...spanAt(record, place, find), lacksChildren };
      },
    });
    const roots = [...places.values()].filter(
      ({ traceId, parentId }) => traceId === conversation.traceId && !parentId,
    );
    // It names the program, such as "LangGraph", and not what was asked of it.
    const workflow =
      roots.sort((a, b) => (a.start ?? 0) - (b.start ?? 0)).find(({ name }) => name)?.name ?? null;
    return {
      runs: runs.map((run) => ({
        ...run,
        dimensions: { ...run.dimensions, ...knownTexts({ workflow }) },
        raw: { spans: [...copies.values()].flat() },
      })),
      unmatched,
    };
  }

  return {
    format,
    about,
    recognises: (record) => platform.recordsIn(record).length > 0,
    split: (record, file) => splitter()(record, file),
    splitter,
    makesRuns: (kind) => kind === KIND,
    joiner: (shared) =>
      byConversation(shared, ({ data }) => String(platform.placeOf(fieldsOf(data)).traceId), assemble),
    partsOf: (run) => partsOfConversation(run, { [KIND]: fieldsOf(run.raw).spans }),
  };
}

/** The items of the lists under these keys. */
export const listedUnder = ({ record, path }: Found, keys: readonly string[]): Found[] =>
  keys.flatMap((key) => {
    const list = fieldsOf(record)[key];
    return Array.isArray(list)
      ? list.map((item, index) => ({ record: item, path: [...path, key, index] }))
      : [];
  });
