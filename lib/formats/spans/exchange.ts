import { type ChatMessage, chatMessage, messagesIn, requestsIn } from '@/lib/formats/chat/messages';
import { decoded, type Fields, fieldsOf, recordsIn } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { groupBy } from '@/lib/text/order';
import type { Attributes } from './encodings';
import { attribute, type Span } from './span';

/** What a model or an agent was sent, and what it answered. */
export interface Exchange {
  input: ChatMessage[];
  output: ChatMessage[];
}

const JSON_START = /^[\s[]*\{\s*"/;
const JSON_TOKEN = /"[^"\\]*(?:\\[^][^"\\]*)*"?|[[\]{}]/g;

/** Of JSON that a limit on its length has cut off: as much as is whole. Null: it was not cut. */
export function salvaged(value: unknown): string | null {
  if (typeof value !== 'string' || !JSON_START.test(value)) return null;
  type Open = { closer: string; outer: Open } | null;
  let open = null as Open;
  let whole: { end: number; open: Open } = { end: 0, open };
  for (const { 0: token, index } of value.matchAll(JSON_TOKEN)) {
    if (token === '{' || token === '[') open = { closer: token === '{' ? '}' : ']', outer: open };
    else if (token === '}' || token === ']') whole = { end: index + 1, open: (open = open?.outer ?? null) };
  }
  if (!open) return null;
  let text = value.slice(0, whole.end);
  for (let { open: rest } = whole; rest; rest = rest.outer) text += rest.closer;
  return text;
}

/** A value that is set on the span, or on its `gen_ai.client.inference.operation.details` event. */
export function detail(span: Span, key: string): unknown {
  const value = decoded([span, ...span.events].map((holder) => attribute(holder, key)).find(Boolean));
  const whole = salvaged(value);
  return whole === null ? value : decoded(whole) || undefined;
}

/** The items of a list that was flattened into attributes such as `prefix.0.role`. */
function flattenedList(attributes: Attributes, prefix: string): Attributes[] {
  const entries: { index: number; field: string; value: unknown }[] = [];
  for (const [key, value] of attributes) {
    const match =
      key.startsWith(prefix) &&
      /^\.(\d+)\.(?:message\.|message_content\.|tool_call\.)?(?:function\.)?(.+)/.exec(
        key.slice(prefix.length),
      );
    if (match) entries.push({ index: Number(match[1]), field: match[2] ?? '', value });
  }
  return [...groupBy(entries, ({ index }) => index)]
    .sort(([a], [b]) => a - b)
    .map(([, fields]) => new Map(fields.map(({ field, value }) => [field, value])));
}

/** Some instrumentations write a message's parts as JSON where its text belongs. */
function contentOf(written: unknown): unknown {
  const content = decoded(written);
  const isPart = (part: unknown): boolean =>
    isRecord(part) &&
    ['type', 'text', 'toolUse', 'toolResult', 'reasoningContent', 'image'].some((key) => key in part);
  if (!Array.isArray(content) || !content.every(isPart)) return written;
  return messagesIn({ role: 'user', content }, 'user').length > 0 ? content : written;
}

function flattenedMessages({ attributes }: Span, prefix: string): Fields[] {
  return flattenedList(attributes, prefix).map((message) => {
    const listed = (key: string): Fields[] =>
      flattenedList(message, key).map((item) => Object.fromEntries(item));
    const [contents, name] = [listed('contents'), message.get('function_call_name')];
    // The Claude Agent SDK's instrumentation numbers a message's texts.
    const texts = [...message].flatMap(([key, text]) => (/^content\.\d+$/.test(key) ? { text } : []));
    const parts = [...contents, ...texts];
    return {
      role: message.get('role'),
      name: message.get('name'),
      tool_call_id: message.get('tool_call_id'),
      content: parts.length > 0 ? parts : contentOf(message.get('content')),
      tool_calls: [...listed('tool_calls'), { name, arguments: message.get('function_call_arguments_json') }],
    };
  });
}

/** The older conventions give each message an event: `gen_ai.user.message`, `gen_ai.choice` and so on. */
export function eventMessages({ events }: Pick<Span, 'events'>, names: RegExp): Fields[] {
  return events.flatMap(({ name, attributes }) => {
    const match = names.exec(name);
    if (!match) return [];
    const body = decoded(attributes.get('gen_ai.event.content'));
    const fields = isRecord(body) ? body : Object.fromEntries(attributes);
    const written = fields.message ?? fields.content;
    const inner = fieldsOf(decoded(written));
    if (
      ['role', 'parts', 'tool_calls'].some((key) => key in inner) ||
      (isRecord(fields.message) && 'content' in inner)
    )
      return [inner];
    return [
      {
        role: match[1],
        ...fields,
        message: null,
        content: contentOf(written),
        tool_calls: decoded(fields.tool_calls),
      },
    ];
  });
}

export const INPUT_EVENTS = /^gen_ai\.(system|user|assistant|tool)\.message$/;
export const OUTPUT_EVENTS = /^gen_ai\.choice$/;

/** A span may carry several vocabularies, which all say the same. */
function firstOf(defaultRole: ChatMessage['role'], ...versions: (() => unknown)[]): ChatMessage[] {
  for (const version of versions) {
    const messages = messagesIn(version(), defaultRole);
    if (messages.length > 0) return messages;
  }
  return [];
}

/** The message of a system prompt that is recorded apart: a text, or parts. */
export function instructionsIn(given: unknown): ChatMessage[] {
  return messagesIn({ role: 'system', content: isRecord(given) ? given.parts : given }, 'system');
}

/** A request or a response that is recorded whole. Other JSON holds no messages. */
function wholeIn(span: Span, key: string): unknown {
  const value = detail(span, key);
  return isRecord(value) || recordsIn(value).length > 0 ? value : undefined;
}

/** any-agent writes a model's answer as text, as its calls, or as any other JSON. */
function bareOutput(span: Span): ChatMessage[] {
  const output = attribute(span, 'gen_ai.output');
  const requests = requestsIn(recordsIn(decoded(output)).filter((call) => 'tool.name' in call));
  if (requests.length > 0) return [chatMessage('agent', '', { requests })];
  return messagesIn(isRecord(output) || Array.isArray(output) ? JSON.stringify(output) : output, 'agent');
}

/** Reads the messages of the GenAI and OpenInference conventions. */
export function exchangeOf(span: Span, isModel: boolean): Exchange {
  const input = firstOf(
    'user',
    () => detail(span, 'gen_ai.input.messages'),
    // The flattened list is the first thing that the SDK drops.
    () => isModel && span.hasDropped && wholeIn(span, 'input.value'),
    () => flattenedMessages(span, 'llm.input_messages'),
    () => flattenedMessages(span, 'gen_ai.prompt'),
    () => eventMessages(span, INPUT_EVENTS),
    () => detail(span, 'gen_ai.prompt'),
    () => isModel && detail(span, 'input.value'),
  );
  const output = firstOf(
    'agent',
    () => detail(span, 'gen_ai.output.messages'),
    () => flattenedMessages(span, 'llm.output_messages'),
    () => flattenedMessages(span, 'gen_ai.completion'),
    () => eventMessages(span, OUTPUT_EVENTS),
    () => detail(span, 'gen_ai.completion'),
    () => isModel && detail(span, 'output.value'),
  );
  const isInstructed = input.some(({ role }) => role === 'system');
  return {
    input: isInstructed ? input : [...instructionsIn(detail(span, 'gen_ai.system_instructions')), ...input],
    output: output.length > 0 ? output : bareOutput(span),
  };
}
