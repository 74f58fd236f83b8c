import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { type Assembly, familyKeysOf, type Part, type Problem } from '@/lib/formats/importer';
import { fieldsOf, recordsIn } from '@/lib/formats/payload';
import { compareText, groupBy } from '@/lib/text/order';
import { ownersOf, sessionIdsOf } from './clues';
import { exportIn, type Located, messageLogsIn, resourceOf } from './containers';
import {
  byConversation,
  type Conversation,
  SplitState,
  linksOfStored,
  partsOfConversation,
} from './conversations';
import { normalId, TRACE_ID_DIGITS } from './encodings';
import type { RepeatUnpacker } from './repeats';
import { assembleSpans } from './run';
import { idsIn, idsSchema, type Span, type SpanEvent, spanSchema } from './span';

const FORMAT = 'otel';
const [SPAN, LOGS] = ['span', 'log record'];

/** Beyond so many events, a span has one for each message of its prompt. */
const FEW_EVENTS = 8;

const familyOfTrace = familyKeysOf(FORMAT);

const idsOfRecord = (record: unknown): Pick<Span, 'traceId' | 'spanId'> =>
  idsSchema.parse(idsIn(fieldsOf(record)));
const traceIdOf = ({ data }: Part): string => idsOfRecord(data).traceId;
const keyOf = (record: unknown): string => {
  const { spanId, traceId } = idsOfRecord(record);
  return `${spanId} ${traceId}`;
};

/** An event's own time would make each copy of a message differ. */
function withoutEventTimes(span: Record<string, unknown>): Record<string, unknown> {
  const events = recordsIn(span.events);
  if (events.length <= FEW_EVENTS) return span;
  const timeless = (event: object): object =>
    Object.fromEntries(Object.entries(event).filter(([key]) => !key.startsWith('time')));
  return { ...span, events: events.map(timeless) };
}

function splitter(): RecordImporter['split'] {
  const state = new SplitState();
  let position = 0;

  function spanParts(located: Located, file: string): (Part | Problem)[] {
    const { value, path } = located;
    const { data: span, error } = spanSchema.safeParse(value);
    if (error) return [invalid(file, 'OpenTelemetry span', error, path)];
    const { traceId, spanId } = span;
    const part = { format: FORMAT, kind: SPAN, family: familyOfTrace(traceId), file, data: value };
    const sessionIds = sessionIdsOf(span);
    const owners = ownersOf(span, resourceOf(located));
    const memberships = state.join(part, { traceId, sessionIds, owners, span });
    return [
      { ...part, data: state.withoutRepeats(withoutEventTimes(fieldsOf(value)), traceId, spanId) },
      ...memberships,
    ];
  }

  return function* (record, file) {
    const { spans = [], logs = [] } = exportIn(record) ?? {};
    if (spans.length + logs.length === 0)
      yield { file, reason: 'an OpenTelemetry export with no spans', cause: 'foreign' };
    for (const span of spans) yield* spanParts(span, file);
    for (const messages of messageLogsIn(logs)) {
      const { traceId, spanId } = messages;
      const data = state.withoutRepeats({ ...messages, position: position++ }, traceId, `${spanId}-logs`);
      yield { format: FORMAT, kind: LOGS, family: familyOfTrace(traceId), file, data };
    }
  };
}

/** The messages that were logged for one span, each once, however they were split into requests and files. */
function eventsIn(logs: readonly unknown[], unpacker: RepeatUnpacker): SpanEvent[] {
  const keyed = logs.flatMap((packed) => {
    const log = fieldsOf(unpacker.unpack(packed));
    const keys: unknown[] = Array.isArray(log.keys) ? log.keys : [];
    return spanSchema.parse(log).events.map((event, at) => [keys[at] ?? event, event] as const);
  });
  return [...new Map(keyed).values()];
}

function assemble(conversation: Conversation): Assembly {
  const { parts } = conversation;
  const byField = (name: string, a: Part, b: Part): number =>
    Number(fieldsOf(a.data)[name] ?? 0) - Number(fieldsOf(b.data)[name] ?? 0);
  const all = parts
    .filter(({ kind }) => kind === LOGS)
    .sort((a, b) => byField('time', a, b) || compareText(a.file, b.file) || byField('position', a, b));
  const records = [...new Map(all.map(({ data }) => [JSON.stringify(data), data])).values()];
  const logs = groupBy(records, keyOf);
  const { runs, unmatched } = assembleSpans(
    { ...conversation, parts: parts.filter(({ kind }) => kind === SPAN) },
    {
      format: FORMAT,
      hasExactParents: false,
      keyOf,
      spanOf(record, unpacker) {
        const span = spanSchema.parse(record);
        const logged = eventsIn(logs.get(`${span.spanId} ${span.traceId}`) ?? [], unpacker);
        return { ...span, events: [...span.events, ...logged] };
      },
    },
    all,
  );
  const raw = logs.size > 0 ? { logs: records } : {};
  return { runs: runs.map((run) => ({ ...run, raw: { ...fieldsOf(run.raw), ...raw } })), unmatched };
}

export const otel: RecordImporter = {
  format: FORMAT,
  about: { title: 'OpenTelemetry', files: 'GenAI and OpenInference spans, as JSON or protobuf' },
  recognises: (record) => exportIn(record) !== null,
  split: (record, file) => splitter()(record, file),
  splitter,
  familiesIn: (text) =>
    [...text.matchAll(/trace_?id"\s*:\s*"(?!trace_)([\w+/=-]+)"/gi)].flatMap(([, id]) => {
      const traceId = normalId(id, TRACE_ID_DIGITS);
      return traceId === null ? [] : familyOfTrace(traceId);
    }),
  makesRuns: (kind) => kind === SPAN,
  joiner: (shared) => byConversation(shared, traceIdOf, assemble),
  linksOf: (parts) => linksOfStored(parts, splitter()),
  partsOf(run) {
    const { spans, logs } = fieldsOf(run.raw);
    return partsOfConversation(run, { [SPAN]: spans, [LOGS]: logs });
  },
};
