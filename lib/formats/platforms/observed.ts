import { asText, decoded, type Fields, fieldsOf, recordsIn } from '@/lib/formats/payload';
import { attributesOf } from '@/lib/formats/spans/encodings';
import { type Span, spanSchema } from '@/lib/formats/spans/span';
import { isRecord } from '@/lib/text/json';

/** What Langfuse calls an observation and LangSmith a run. */
export interface Observed {
  traceId: string;
  id: string;
  parentId: string | null;
  name: string;
  start: unknown;
  end: unknown;
  /** In OpenInference's terms. */
  kind: string;
  input: unknown;
  output: unknown;
  /** Only a failure counts: neither platform says that a span went well. */
  status?: 'error';
  statusMessage?: unknown;
  /** A function of the program's own, which may act without any tool. */
  isDecorated?: boolean;
  /** By OpenTelemetry's names. They count before anything that is made of the rest. */
  attributes: Fields;
}

const isAbsent = (value: unknown): boolean => value === undefined || value === null;

/** Langfuse lists the tools that a model may call among its messages. */
const isToolDefinition = (message: unknown): boolean => {
  const { role, content, tool_call_id: id } = fieldsOf(message);
  const keys = ['function', 'parameters', 'input_schema', 'function_declarations'];
  return role === 'tool' && id === undefined && keys.some((key) => key in fieldsOf(content));
};

/** A model's input is its client's arguments, or only the messages among them. */
function promptIn(input: unknown): Fields {
  const { messages, contents, input: items, prompts, prompt, args, system, instructions } = fieldsOf(input);
  const given = messages ?? contents ?? items ?? prompts ?? prompt ?? args ?? input;
  return {
    'input.value': Array.isArray(given) ? given.filter((message) => !isToolDefinition(message)) : given,
    'gen_ai.system_instructions': system ?? instructions,
  };
}

/** A completion model of LangChain has texts in place of messages. */
function replyIn(output: unknown): unknown {
  const generations = recordsIn([fieldsOf(output).generations].flat(2));
  return generations.length > 0
    ? generations.map(({ message, text }) => message ?? text).map(asMessage)
    : output;
}

const asMessage = (said: unknown): unknown => (isRecord(said) ? said : { role: 'assistant', content: said });

/** A decorator records a function's arguments as `args` and `kwargs`. */
function argumentsIn(input: unknown, kind: string): Fields {
  const { args, kwargs } = fieldsOf(input);
  if (!Array.isArray(args) || !isRecord(kwargs)) return { 'input.value': input };
  if (kind !== 'TOOL') return { 'input.value': args[0] ?? kwargs, 'input.is_argument': true };
  const lone = args.length === 1 && Object.keys(kwargs).length === 0 ? args[0] : input;
  return { 'input.value': args.length === 0 ? kwargs : lone };
}

/** Says it in OpenInference's vocabulary, so that the reader of span trees and all of its producers serve both platforms. */
export function asSpan(observed: Observed): Span {
  const { traceId, id, parentId, name, start, end, kind, input, output, status, statusMessage } = observed;
  const made =
    kind === 'LLM'
      ? { ...promptIn(input), 'output.value': replyIn(output) }
      : { ...argumentsIn(input, kind), 'output.value': output };
  const isFunction =
    kind === 'CHAIN' && parentId !== null && (observed.isDecorated || 'input.is_argument' in made);
  const given = Object.entries({
    'openinference.span.kind': kind,
    'span.is_function': isFunction || null,
    ...made,
  })
    .concat(Object.entries(observed.attributes))
    .filter(([, value]) => !isAbsent(value))
    .map(([key, value]) => [key, typeof value === 'object' ? asText(value) : value]);
  const span = spanSchema.parse({
    ...{ trace_id: traceId, span_id: id, parent_id: parentId, name, start_time: start, end_time: end },
    status: { code: status, message: statusMessage },
  });
  const attributes = attributesOf(Object.fromEntries(given));
  const isEmpty = (value: unknown): boolean => isAbsent(value) || asText(decoded(value)) === '{}';
  // Without its answer, nothing shows which calls a model asked for.
  const hasDropped = kind === 'LLM' && status !== 'error' && isEmpty(attributes.get('output.value'));
  return { ...span, attributes, hasDropped };
}
