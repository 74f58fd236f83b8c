import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { type Assembly, familyKeysOf, inFileOrder, type Part, type Problem } from '@/lib/formats/importer';
import { fieldsOf, textOf } from '@/lib/formats/payload';
import { namesAmong, ownersOf } from '@/lib/formats/spans/clues';
import {
  byConversation,
  type Conversation,
  SplitState,
  linksOfStored,
  partsOfConversation,
} from '@/lib/formats/spans/conversations';
import { assembleSpans } from '@/lib/formats/spans/run';
import { groupBy } from '@/lib/text/order';
import { asGenAiSpan } from './genai';
import { recordSchema, spanSchema } from './schema';

const FORMAT = 'openai-agents';
const [HEADING, SPAN] = ['trace record', 'span'];
const familyOfTrace = familyKeysOf(FORMAT);

const isSdkRecord = (record: unknown): boolean =>
  ['trace', 'trace.span'].includes(fieldsOf(record).object as string);

function traceIdOf({ kind, data }: Part): string {
  return String(fieldsOf(data)[kind === HEADING ? 'id' : 'trace_id']);
}

function splitter(): RecordImporter['split'] {
  const state = new SplitState();

  function partsOf(data: unknown, file: string, path: PropertyKey[]): (Part | Problem)[] {
    const { data: record, error } = recordSchema.safeParse(data);
    if (error) return [invalid(file, 'OpenAI Agents record', error, path)];
    const traceId = record.object === 'trace' ? record.id : record.trace_id;
    const part = { format: FORMAT, family: familyOfTrace(traceId), file, kind: HEADING, data };
    if (record.object === 'trace') {
      const owners = ownersOf({ attributes: new Map([['metadata', fieldsOf(data).metadata]]) });
      return [part, ...state.join(part, { traceId, sessionIds: namesAmong([record.group_id]), owners })];
    }
    return [
      { ...part, kind: SPAN, data: state.withoutRepeats(fieldsOf(data), traceId, record.id) },
      ...state.join(part, { traceId, sessionIds: [], span: asGenAiSpan(record) }),
    ];
  }

  return (record, file) =>
    isSdkRecord(record)
      ? partsOf(record, file, [])
      : (record.data as unknown[]).flatMap((data, index) => partsOf(data, file, ['data', index]));
}

function assemble(conversation: Conversation): Assembly {
  const { parts, traceId } = conversation;
  const headings = groupBy(
    parts.filter(({ kind }) => kind === HEADING),
    traceIdOf,
  );
  const [heading, ...later] = [...headings.values()].map((copies) => inFileOrder(copies)[0]);
  const spans = parts.filter(({ kind }) => kind === SPAN);
  if (spans.length === 0) {
    const message = `${heading?.file}: trace ${traceId} has no spans.`;
    return { runs: [], unmatched: [{ code: 'no_agent_spans', message, seq: null }] };
  }
  const loadedIds = new Set(spans.map(({ data }) => fieldsOf(data).id));
  const { runs, unmatched } = assembleSpans(
    { ...conversation, parts: spans },
    {
      format: FORMAT,
      hasExactParents: true,
      keyOf: (record) => `${fieldsOf(record).id} ${fieldsOf(record).trace_id}`,
      spanOf: (record) => asGenAiSpan(spanSchema.parse(record), loadedIds),
    },
  );
  const laterTraces = later.length > 0 ? { later_traces: later.flatMap((part) => part?.data ?? []) } : {};
  return {
    runs: runs.map((run) => ({
      ...run,
      task: textOf(fieldsOf(heading?.data).workflow_name),
      // The SDK's spans do not show whether a person approved a call.
      events: run.events.map((event) => (event.type === 'call' ? { ...event, may_have_asked: true } : event)),
      raw: { trace: heading?.data ?? null, ...laterTraces, ...fieldsOf(run.raw) },
    })),
    unmatched,
  };
}

export const openaiAgents: RecordImporter = {
  format: FORMAT,
  about: { title: 'OpenAI Agents SDK', files: 'traces and spans, as JSON Lines' },
  // The SDK's own exporter sends a list under `data`.
  recognises: (record) =>
    isSdkRecord(record) || (Array.isArray(record.data) && record.data.some(isSdkRecord)),
  split: (record, file) => splitter()(record, file),
  splitter,
  familiesIn: (text) =>
    [...text.matchAll(/"trace_id"\s*:\s*"(trace_[\w-]+)"/g)].map(([, id = '']) => familyOfTrace(id)),
  makesRuns: (kind) => kind === SPAN,
  joiner: (shared) => byConversation(shared, traceIdOf, assemble),
  linksOf: (parts) => linksOfStored(parts, splitter()),
  partsOf(run) {
    const { trace, later_traces: later, spans } = fieldsOf(run.raw);
    return partsOfConversation(run, { [HEADING]: [trace, later].flat(), [SPAN]: spans });
  },
};
