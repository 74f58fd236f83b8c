import { type Fields, fieldsOf } from '@/lib/formats/payload';
import { type Span, spanSchema } from '@/lib/formats/spans/span';
import type { SdkSpan } from './schema';

const OPERATION = 'gen_ai.operation.name';

function attributesOf({ span_data: span }: SdkSpan, isOrphan: boolean): Fields {
  const { type, name, input, output, data, _input: sent, _response: response } = span;
  if (type === 'agent') return { [OPERATION]: 'invoke_agent', 'gen_ai.agent.name': name };
  // An agent's span is written last, so a run that broke off has only its turns to name it.
  if (isOrphan && data?.sdk_span_type === 'turn')
    return { [OPERATION]: 'invoke_agent', 'gen_ai.agent.name': data.agent_name };
  // A handoff that failed has no target.
  if (type === 'handoff' && span.to_agent)
    return {
      [OPERATION]: 'agent_handoff',
      'gen_ai.handoff.from_agent': span.from_agent,
      'gen_ai.handoff.to_agent': span.to_agent,
    };
  if (type === 'function')
    return {
      [OPERATION]: 'execute_tool',
      'gen_ai.tool.name': name,
      // With sensitive data left out, both are empty strings. A call that was rejected has no input.
      'gen_ai.tool.call.arguments': input === '' ? null : input,
      'gen_ai.tool.call.result': input === '' && output === '' ? null : output,
      'openai.agents.mcp': Boolean(fieldsOf(span.mcp_data).server),
    };
  if (type !== 'generation' && type !== 'response') return {};
  const usage = fieldsOf(span.usage ?? response?.usage);
  return {
    [OPERATION]: 'chat',
    'gen_ai.usage.input_tokens': usage.input_tokens,
    'gen_ai.usage.output_tokens': usage.output_tokens,
    'gen_ai.usage.cache_read.input_tokens': fieldsOf(usage.input_tokens_details).cached_tokens,
    'gen_ai.response.model': span.model ?? response?.model,
    'gen_ai.request.previous_response_id': response?.previous_response_id ?? response?.conversation,
    'gen_ai.system_instructions': response?.instructions,
    'gen_ai.input.messages': [input ?? sent],
    'gen_ai.output.messages': [output ?? response?.output],
  };
}

/** Says a span of the SDK in OpenTelemetry's GenAI vocabulary, so that one reader of span trees serves both. */
export function asGenAiSpan(span: SdkSpan, loadedIds?: ReadonlySet<unknown>): Span {
  const { id, trace_id, parent_id, started_at, ended_at, error, span_data } = span;
  const own = spanSchema.parse({
    trace_id,
    span_id: id,
    parent_id,
    name: span_data.name ?? span_data.type,
    start_time: started_at,
    end_time: ended_at,
    status: { code: error ? 'error' : ended_at && 'ok', message: error?.message },
  });
  const attributes = attributesOf(span, parent_id !== null && loadedIds?.has(parent_id) === false);
  return { ...own, attributes: new Map(Object.entries(attributes)) };
}
