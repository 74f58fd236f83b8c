import { decoded, type Fields, fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { messagesIn } from '@/lib/formats/chat/messages';
import { digest } from '@/lib/model/id';
import { canonicalJson, isRecord } from '@/lib/text/json';
import { type Found, listedUnder, platformImporter } from './importer';
import type { Observed } from './observed';

const KINDS = new Map([
  ['llm', 'LLM'],
  ['tool', 'TOOL'],
  ['retriever', 'RETRIEVER'],
]);

const idOf = (run: Fields): unknown => run.id ?? run.run_id;

/** The ids from the root down to the run. Each follows its start time and a Z. */
const lineOf = ({ dotted_order: order }: Fields): string[] =>
  typeof order === 'string' ? order.split('.').map((step) => step.slice(step.indexOf('Z') + 1)) : [];

const isRun = (record: Fields): boolean =>
  typeof record.run_type === 'string' ||
  typeof record.dotted_order === 'string' ||
  (record.operation === 'patch' && 'id' in record);

/** What the page's button saves: one run's content, with neither its id nor the runs below it. */
const isDownload = (record: Fields): boolean =>
  isRecord(record.langsmith) && 'inputs' in record && !isRun(record);

/** A run, and those nested in it. These need not name their trace or their parent. */
function withChildren(at: Found, above: Fields = {}): Found[] {
  if (!isRecord(at.record)) return [at];
  const { child_runs: _, ...own } = at.record;
  const run = { ...own, ...Object.fromEntries(Object.entries(above).filter(([key]) => !own[key])) };
  const below = { trace_id: traceOf(run), parent_run_id: idOf(run) };
  return [
    { ...at, record: run },
    ...listedUnder(at, ['child_runs']).flatMap((child) => withChildren(child, below)),
  ];
}

const traceOf = (run: Fields): unknown =>
  run.trace_id ?? lineOf(run)[0] ?? (run.parent_run_id || !run.run_type ? undefined : idOf(run));

function foundIn(at: Found): Found[] {
  const record = fieldsOf(at.record);
  if (isRun(record)) return withChildren(at);
  if (isDownload(record)) return [{ ...at, record: { ...record, id: digest(canonicalJson(record), 32) } }];
  const listed = listedUnder(at, ['post', 'patch', 'runs', 'traces', 'items', 'data']);
  return listed.some((item) => isRun(fieldsOf(item.record)))
    ? listed.flatMap((item) => withChildren(item))
    : [];
}

/** Inputs and outputs have to be objects, so any other value is put under one key. */
function bare(given: unknown, key: string): unknown {
  const value = decoded(given);
  const isWrapper = isRecord(value) && Object.keys(value).length === 1 && key in value;
  return isWrapper ? (value[key] ?? 'null') : value;
}

/** A downloaded graph ends with the whole conversation, in which its work follows the user's last words. */
function downloaded({ outputs, metadata }: Fields): Partial<Observed> {
  const all = recordsIn(fieldsOf(outputs).messages);
  const turn = all.findLastIndex((message) => messagesIn(message, 'agent')[0]?.role === 'user') + 1;
  const isModel = 'ls_model_type' in fieldsOf(metadata);
  const attributes = {
    'gen_ai.agent.name': fieldsOf(metadata).lc_agent_name ?? 'agent',
    'llm.model_name': fieldsOf(metadata).ls_model_name,
    'gen_ai.input.messages': turn > 0 ? all.slice(0, turn) : null,
    'gen_ai.output.messages': all.length > 0 ? all.slice(turn) : null,
  };
  return { kind: isModel ? 'LLM' : 'AGENT', attributes, ...(turn > 0 && { input: null }) };
}

/** The server sets the counts on the run. As uploaded, it has them only in its metadata or its reply. */
function usageIn(run: Fields, metadata: Fields): Fields {
  const outputs = fieldsOf(decoded(run.outputs));
  const message = fieldsOf(recordsIn([outputs.generations].flat(2))[0]?.message);
  const usage = fieldsOf(
    metadata.usage_metadata ?? outputs.usage_metadata ?? fieldsOf(message.kwargs ?? message).usage_metadata,
  );
  const cached = fieldsOf(run.prompt_token_details ?? usage.input_token_details);
  return {
    'llm.token_count.prompt': run.prompt_tokens || usage.input_tokens,
    'llm.token_count.completion': run.completion_tokens || usage.output_tokens,
    'llm.token_count.prompt_details.cache_read': cached.cache_read,
    'llm.token_count.prompt_details.cache_write': cached.cache_creation,
  };
}

export const langsmith = platformImporter({
  format: 'langsmith',
  about: { title: 'LangSmith', files: 'runs as JSON or JSON Lines, and bulk exports in Parquet' },
  noun: 'LangSmith run',
  recordsIn: (record) => foundIn({ record, path: [] }),
  // A download always lacks them.
  childrenOf: (run) => (isDownload(run) ? [null] : decoded(run.child_run_ids ?? run.direct_child_run_ids)),
  placeOf: (run) => ({
    traceId: isDownload(run) ? run.id : traceOf(run),
    id: idOf(run),
    parentId: run.parent_run_id || lineOf(run).at(-2) || null,
    name: run.name,
    start: run.start_time,
    end: run.end_time,
  }),
  observe(run, place) {
    const extra = fieldsOf(decoded(run.extra));
    const metadata = fieldsOf(decoded(extra.metadata ?? run.metadata ?? run.custom_metadata));
    const [input, output] = [bare(run.inputs, 'input'), bare(run.outputs, 'output')];
    const { langgraph_node, thread_id, user_id } = metadata;
    const type = textOf(run.run_type)?.toLowerCase() ?? '';
    // These four are how the integrations of OpenAI's and Claude's agent SDKs record theirs.
    const { from_agent: from, to_agent: to } = fieldsOf(input);
    const isHandoff = type === 'chain' && place.name === 'Handoff' && Boolean(to);
    const isSubAgent = metadata.ls_agent_type === 'subagent' && !langgraph_node && !metadata.openai_span_id;
    const isAgent = type === 'chain' && ('handoffs' in fieldsOf(extra.invocation_params) || isSubAgent);
    const isGuardrail = 'triggered' in metadata;
    const hasFailed = Boolean(run.error) || /^error$/i.test(String(run.status));
    return {
      ...{ ...place, name: place.name ?? '', input, output },
      kind: isAgent ? 'AGENT' : (!isGuardrail && KINDS.get(type)) || 'CHAIN',
      status: hasFailed ? 'error' : undefined,
      statusMessage: run.error,
      isDecorated: metadata.ls_method === 'traceable',
      attributes: {
        metadata: { langgraph_node, thread_id, user_id },
        // A run's own `session_id` is its project.
        'session.id': metadata.session_id ?? metadata.conversation_id,
        'openinference.project.name': run.session_id,
        'llm.model_name': type === 'llm' ? metadata.ls_model_name : null,
        ...usageIn(run, metadata),
        'tool_call.id': extra.tool_call_id,
        ...(isAgent && { 'gen_ai.agent.name': place.name }),
        ...(isHandoff && {
          'gen_ai.operation.name': 'agent_handoff',
          'gen_ai.handoff.from_agent': from,
          'gen_ai.handoff.to_agent': to,
        }),
      },
      ...(isDownload(run) && downloaded(run)),
    };
  },
});
