import { RETELLING } from '@/lib/formats/adk/conventions';
import { decoded, fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { groupBy } from '@/lib/text/order';
import type { Attributes } from './encodings';
import { attribute, type Span } from './span';

export interface ToolRequest {
  id: string | null;
  name: string;
  args: unknown;
}

export interface ChatMessage {
  role: 'system' | 'user' | 'agent' | 'tool';
  text: string;
  requests: ToolRequest[];
  /** What tools answered, by the id of the call. */
  results: [string | null, string | null][];
}

/** What a model was sent, and what it answered. */
export interface Exchange {
  input: ChatMessage[];
  output: ChatMessage[];
}

type Fields = Record<string, unknown>;

const ROLES = new Map<unknown, ChatMessage['role']>([
  ['system', 'system'],
  ['developer', 'system'],
  ['user', 'user'],
  ['human', 'user'],
  ['assistant', 'agent'],
  ['model', 'agent'],
]);

/** One instrumentation writes the Python form of a call or of reasoning as if the model had said it. */
const PYTHON_OBJECT = /^Response(FunctionToolCall|ReasoningItem)\(/;

function wordsOf({ type = 'text', thought, text, content }: Fields): string[] {
  const words = text ?? content;
  const isSpoken = typeof type === 'string' && type.endsWith('text') && !thought;
  return isSpoken && typeof words === 'string' && !PYTHON_OBJECT.test(words) ? [words] : [];
}

function requestOf(call: Fields): ToolRequest[] {
  const { name, args, arguments: written } = isRecord(call.function) ? call.function : call;
  return typeof name === 'string' ? [{ id: textOf(call.id), name, args: decoded(args ?? written) }] : [];
}

/** Reads a message in the shape of the GenAI conventions, of OpenAI's chat API or of Gemini. */
function messageOf(message: Fields, defaultRole: string): ChatMessage {
  const body = message.parts ?? message.content;
  const parts = Array.isArray(body)
    ? body.map((part): Fields => (isRecord(part) ? part : { text: part }))
    : [{ text: body }];
  const words = parts.flatMap(wordsOf);
  const retold = words.findIndex((text) => text.startsWith(RETELLING));
  const role = ROLES.get(message.role ?? defaultRole) ?? 'tool';
  const calls = parts.map((part) =>
    part.type === 'tool_call' ? part : (part.functionCall ?? part.function_call),
  );
  const text = (role === 'user' && retold >= 0 ? words.slice(0, retold) : words).join('\n');
  const results = parts
    .filter(({ type }) => type === 'tool_call_response')
    .map(({ id, response, result }): ChatMessage['results'][0] => [textOf(id), textOf(response ?? result)]);
  if (role === 'tool' && text) results.push([textOf(message.tool_call_id ?? message.id), text]);
  return {
    role,
    text,
    results,
    requests: [...recordsIn(calls), ...recordsIn(message.tool_calls)].flatMap(requestOf),
  };
}

/** The items of a list that was flattened into attributes such as `prefix.0.role`. */
function flattenedList(attributes: Attributes, prefix: string): Attributes[] {
  const entries = [...attributes].flatMap(([key, value]) => {
    const match =
      key.startsWith(prefix) &&
      /^\.(\d+)\.(?:message\.|message_content\.|tool_call\.)?(.+)/.exec(key.slice(prefix.length));
    return match ? [{ index: Number(match[1]), field: match[2] ?? '', value }] : [];
  });
  return [...groupBy(entries, ({ index }) => index)]
    .sort(([a], [b]) => a - b)
    .map(
      ([, fields]) => new Map(fields.map(({ field, value }) => [field.replace(/^function\./, ''), value])),
    );
}

function flattenedMessages({ attributes }: Span, prefix: string): Fields[] {
  return flattenedList(attributes, prefix).map((message) => {
    const listed = (key: string): Fields[] =>
      flattenedList(message, key).map((item) => Object.fromEntries(item));
    const contents = listed('contents');
    return {
      ...Object.fromEntries(message),
      parts: contents.length > 0 ? contents : null,
      tool_calls: listed('tool_calls'),
    };
  });
}

/** The older conventions give each message an event: `gen_ai.user.message`, `gen_ai.choice` and so on. */
function eventMessages({ events }: Span, names: RegExp): Fields[] {
  return events.flatMap(({ name, attributes }) => {
    const match = names.exec(name);
    if (!match) return [];
    const body = decoded(attributes.get('gen_ai.event.content'));
    const fields = isRecord(body) ? body : Object.fromEntries(attributes);
    const written = fields.message ?? fields.content;
    const content = decoded(written);
    if (fields.message !== undefined && isRecord(content)) return [content];
    const isParts = recordsIn(content).length > 0;
    return [
      {
        role: match[1],
        ...fields,
        content: isParts ? content : written,
        tool_calls: decoded(fields.tool_calls),
      },
    ];
  });
}

/** Set on the span, or on its `gen_ai.client.inference.operation.details` event. */
function detail(span: Span, key: string): unknown {
  return decoded([span, ...span.events].map((holder) => attribute(holder, key)).find(Boolean));
}

/** A span may carry several vocabularies, which all say the same. */
function firstOf(defaultRole: string, ...versions: Fields[][]): ChatMessage[] {
  return (versions.find(({ length }) => length > 0) ?? []).map((fields) => messageOf(fields, defaultRole));
}

export function exchangeOf(span: Span): Exchange {
  const adkRequest = fieldsOf(detail(span, 'gcp.vertex.agent.llm_request'));
  const config = fieldsOf(adkRequest.config);
  const instructions =
    detail(span, 'gen_ai.system_instructions') ?? config.systemInstruction ?? config.system_instruction;
  const system = messageOf({ content: isRecord(instructions) ? instructions.parts : instructions }, 'system');
  const input = firstOf(
    'user',
    recordsIn(adkRequest.contents),
    recordsIn(detail(span, 'gen_ai.input.messages')),
    flattenedMessages(span, 'llm.input_messages'),
    flattenedMessages(span, 'gen_ai.prompt'),
    eventMessages(span, /^gen_ai\.(system|user|assistant|tool)\.message$/),
  );
  const output = firstOf(
    'assistant',
    recordsIn([fieldsOf(detail(span, 'gcp.vertex.agent.llm_response')).content]),
    recordsIn(detail(span, 'gen_ai.output.messages')),
    flattenedMessages(span, 'llm.output_messages'),
    flattenedMessages(span, 'gen_ai.completion'),
    eventMessages(span, /^gen_ai\.choice$/),
    attribute(span, 'gen_ai.output.type') === 'text' ? [{ content: attribute(span, 'gen_ai.output') }] : [],
  );
  return { input: system.text ? [system, ...input] : input, output };
}

export function textsOf(messages: readonly ChatMessage[], role: ChatMessage['role']): string[] {
  return messages.filter((message) => message.role === role && message.text).map(({ text }) => text);
}
