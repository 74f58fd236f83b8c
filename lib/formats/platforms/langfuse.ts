import { type Fields, fieldsOf, jsonValue, recordsIn, textOf, wholeOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { type Found, listedUnder, platformImporter } from './importer';

const KINDS = new Map([
  ['GENERATION', 'LLM'],
  ...['AGENT', 'TOOL', 'RETRIEVER'].map((type) => [type, type] as const),
  ...['SPAN', 'EVENT', 'CHAIN', 'EVALUATOR', 'EMBEDDING', 'GUARDRAIL'].map(
    (type) => [type, 'CHAIN'] as const,
  ),
]);

/** The API spells a field in camel case, Python and bulk exports with underscores, and a CSV header is read in lower case. */
const field = (record: Fields, name: string): unknown =>
  record[name] ??
  record[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)] ??
  record[name.toLowerCase()];

/** Content is a value, or JSON in a string, which a download encodes once more. */
const content = (value: unknown): unknown => jsonValue(jsonValue(value));

const has = (record: Fields, ...names: string[]): boolean =>
  names.some((name) => field(record, name) !== undefined);

const isObservation = (record: Fields): boolean =>
  KINDS.has(String(record.type)) &&
  has(record, 'traceId', 'parentObservationId') &&
  has(record, 'id', 'startTime');

const isTrace = (record: Fields): boolean =>
  !('type' in record) &&
  has(record, 'id') &&
  has(record, 'timestamp') &&
  has(record, 'observations', 'bookmarked', 'htmlPath');

/** A trace's own record stands for a span, under the id that Langfuse gives it where it makes one. */
const rootOf = (traceId: unknown): string => `t-${textOf(traceId)}`;

function foundIn(at: Found, depth: number): Found[] {
  const record = fieldsOf(at.record);
  if (isObservation(record)) return [at];
  const listed = listedUnder(at, ['observations']).filter((item) => typeof item.record !== 'string');
  if (isTrace(record)) {
    const { observations, ...own } = record;
    return [{ ...at, record: listed.length > 0 ? own : { ...own, observations } }, ...listed];
  }
  if (depth === 2) return [];
  // The trace of a download lists its observations once more, without their content.
  const trace = { record: record.trace, path: [...at.path, 'trace'] };
  const own = listed.some((item) => isObservation(fieldsOf(item.record))) ? listed : [];
  const heading =
    own.length > 0 && isRecord(trace.record)
      ? { ...trace, record: { ...trace.record, observations: [] } }
      : trace;
  const items = listedUnder(at, ['data', 'traces']);
  const inItems = items.map((item) => foundIn(item, depth + 1));
  // Beside sound ones, an item that is not recognised is a faulty one.
  const paged = inItems.some(({ length }) => length > 0)
    ? inItems.flatMap((found, index) => (found.length > 0 ? found : (items[index] ?? [])))
    : [];
  return [...foundIn(heading, depth + 1), ...own, ...paged];
}

/** Langfuse moves a span's content out of its attributes. This puts it back where the framework's producer looks. */
function restored(attributes: Fields, kind: string, input: unknown, output: unknown): Fields {
  const operation = textOf(attributes['ai.operationId']);
  const isTool = kind === 'TOOL' || 'gcp.vertex.agent.tool_call_args' in attributes;
  if (operation === 'ai.toolCall') return { 'ai.toolCall.args': input, 'ai.toolCall.result': output };
  if (operation) {
    const isCalls = recordsIn(output).some((item) => 'toolName' in item);
    const { content: text = isCalls ? null : output, tool_calls: calls = isCalls ? output : null } =
      fieldsOf(output);
    const prompt = /\.do[A-Z]/.test(operation) ? 'ai.prompt.messages' : 'ai.prompt';
    return { [prompt]: input, 'ai.response.text': text, 'ai.response.toolCalls': calls };
  }
  // LangSmith's integrations wrap a tool's arguments.
  if (isTool && 'langsmith.span.kind' in attributes) return { 'input.value': fieldsOf(input).input ?? input };
  if (!('gcp.vertex.agent.event_id' in attributes)) return {};
  const [asked, answered] = isTool ? ['tool_call_args', 'tool_response'] : ['llm_request', 'llm_response'];
  return { [`gcp.vertex.agent.${asked}`]: input, [`gcp.vertex.agent.${answered}`]: output };
}

/** What OpenTelemetry recorded is kept in the metadata: nested or, in newer exports, under dotted keys. */
function underPrefix(metadata: Fields, prefix: string): Fields {
  const dotted = Object.entries(metadata).filter(([key]) => key.startsWith(`${prefix}.`));
  return {
    ...fieldsOf(content(metadata[prefix])),
    ...Object.fromEntries(dotted.map(([key, value]) => [key.slice(prefix.length + 1), value])),
  };
}

/** Langfuse splits tokens into kinds that do not overlap, under names that vary. */
function usageIn(record: Fields): Fields {
  const usage = { ...fieldsOf(content(record.usage)), ...fieldsOf(content(field(record, 'usageDetails'))) };
  const sum = (names: RegExp): number | undefined => {
    const counts = Object.entries(usage).flatMap(([name, count]) =>
      names.test(name) ? (wholeOf(count) ?? []) : [],
    );
    return counts.length > 0 ? counts.reduce((a, b) => a + b) : undefined;
  };
  const [output, total] = [sum(/^output/), sum(/^total$/)];
  return {
    'llm.token_count.prompt': total && output ? total - output : sum(/^(?:input|cache)/),
    'llm.token_count.completion': output,
    'llm.token_count.prompt_details.cache_read': sum(/cache_read|cached/),
    'llm.token_count.prompt_details.cache_write': sum(/cache_(?:creation|write)/),
  };
}

/** What LangGraph runs in its tools node beside the tools. */
const ROUTING = /^(_write|ChannelWrite|Runnable|Branch<|tools_condition$|route_|should_continue$)/;

export const langfuse = platformImporter({
  format: 'langfuse',
  about: { title: 'Langfuse', files: 'trace downloads, API answers, and exports as JSON, CSV or Parquet' },
  noun: 'Langfuse observation',
  recordsIn: (record) => foundIn({ record, path: [] }, 0),
  childrenOf: (record) => ('type' in record ? [] : content(record.observations)),
  placeOf(record) {
    const { id, name } = record;
    if (!('type' in record) && has(record, 'timestamp'))
      return { traceId: id, id: rootOf(id), parentId: null, name, start: record.timestamp, end: null };
    const [traceId, parentId, start, end] = ['traceId', 'parentObservationId', 'startTime', 'endTime'].map(
      (key) => field(record, key),
    );
    return { traceId, id, parentId: parentId || null, name, start, end };
  },
  observe(record, place, others) {
    const [input, output] = [content(record.input), content(record.output)];
    const metadata = fieldsOf(content(record.metadata));
    const [parent, name] = [others(place.parentId), place.name ?? ''];
    const recorded = 'type' in record ? underPrefix(metadata, 'attributes') : {};
    // Before there were types of observation, a tool was a plain span.
    const isTool =
      record.type === 'SPAN' &&
      ('tool_call_id' in fieldsOf(output) ||
        'gen_ai.tool.call.id' in recorded ||
        (parent?.name === 'tools' && !ROUTING.test(name) && !('messages' in fieldsOf(input))));
    // OpenAI's Agents SDK wraps a run in this, and only the metadata would show that it is no agent.
    const kind = isTool
      ? 'TOOL'
      : name === 'Agent workflow'
        ? 'CHAIN'
        : (KINDS.get(String(record.type)) ?? 'CHAIN');
    const isRoot =
      place.parentId === rootOf(place.traceId) || /^true$/i.test(String(field(record, 'isRootObservation')));
    const { langgraph_node, thread_id, user_id } = metadata;
    return {
      ...{ ...place, name, input, output, parentId: isRoot && !parent ? null : place.parentId },
      kind:
        textOf(recorded['openinference.span.kind']) ??
        (recorded['gen_ai.operation.name'] === 'create_agent' ? 'CHAIN' : kind),
      status: record.level === 'ERROR' ? 'error' : undefined,
      statusMessage: field(record, 'statusMessage'),
      attributes: {
        metadata: { langgraph_node, thread_id, user_id },
        'llm.model_name': record.model ?? field(record, 'providedModelName'),
        ...usageIn(record),
        'session.id': field(record, 'sessionId'),
        'user.id': field(record, 'userId'),
        'openinference.project.name': field(record, 'projectId'),
        'deployment.environment.name': record.environment,
        ...restored(recorded, kind, input, output),
        ...recorded,
      },
    };
  },
});
