import { decoded, type Fields, fieldsOf, recordsIn, stringOf, textOf } from '@/lib/formats/payload';
import type { Image } from '@/lib/model/events';
import { isRecord } from '@/lib/text/json';
import { fromAutoGen } from './autogen';
import { resultOf, type ToolResult } from './results';

export interface ToolRequest {
  id: string | null;
  name: string;
  args: unknown;
}

export interface ToolAnswer extends ToolResult {
  /** Of the call. Providers reuse ids, and some give none. */
  id: string | null;
  name: string | null;
}

export interface ChatMessage {
  /** As the message has it. Frameworks also give the user's role to words of their own. */
  role: 'system' | 'user' | 'agent' | 'tool';
  /** Who wrote it, where a chat has several speakers. */
  name: string | null;
  text: string;
  reasoning: string;
  images: Image[];
  requests: ToolRequest[];
  answers: ToolAnswer[];
}

const ROLES: [RegExp, ChatMessage['role']][] = [
  [/^(system|developer)/i, 'system'],
  [/^(user|human)/i, 'user'],
  [/^(assistant|model$|ai$|aimessage|agent$|tool.call$)/i, 'agent'],
  [/^(tool|function)/i, 'tool'],
];

/** OpenAI's own tools are named only by the type of their call. */
const BUILT_IN =
  'web_search|file_search|code_interpreter|image_generation|computer|local_shell|shell|apply_patch';
const BUILT_IN_CALL = new RegExp(`^(${BUILT_IN})_call$`);
const CALL = new RegExp(
  `^((server_)?tool[_-]call|(server_|mcp_)?tool_use|(function|custom_tool|hosted_tool|mcp|${BUILT_IN})_call)$`,
);
const ANSWER = new RegExp(
  `^(tool_call_response|tool-return|(\\w+_)?tool[_-]result|(function|custom_tool|${BUILT_IN})_call_(output|result))$`,
);
const REASONING = /^(reasoning|thinking)/;

const roleNamed = (name: unknown): ChatMessage['role'] | undefined =>
  ROLES.find(([pattern]) => pattern.test(stringOf(name) ?? ''))?.[1];

export function chatMessage(
  role: ChatMessage['role'],
  text: string,
  more?: Partial<ChatMessage>,
): ChatMessage {
  return { role, name: null, text, reasoning: '', images: [], requests: [], answers: [], ...more };
}

const callIdOf = (part: Fields): string | null =>
  textOf(
    part.call_id ??
      part.callId ??
      part.tool_call_id ??
      part.toolCallId ??
      part.tool_use_id ??
      part.toolUseId ??
      part.id,
  );

export function requestsIn(calls: unknown): ToolRequest[] {
  return recordsIn(calls).flatMap((call) => {
    const own = isRecord(call.function) ? call.function : call;
    const builtIn = BUILT_IN_CALL.exec(stringOf(call.type) ?? '')?.[1];
    const name = stringOf(own.name ?? own.toolName ?? own.tool_name ?? own['tool.name'] ?? builtIn);
    const action = builtIn && (own.action ?? own.operation ?? own.code ?? own.queries);
    const args = decoded(own.args ?? own.arguments ?? own.input ?? own['tool.args'] ?? action) ?? null;
    return name === null ? [] : { id: callIdOf(call), name, args };
  });
}

function answerOf(part: Fields): ToolAnswer {
  const given = part.response ?? part.result ?? part.output ?? part.content ?? '';
  // The Vercel AI SDK types a result: `{type: 'error-text', value}`.
  const { type, value, reason } = fieldsOf(given);
  const typed = /^(text|json|content|error-text|error-json|execution-denied)$/.test(stringOf(type) ?? '');
  const name = stringOf(part.name ?? part.toolName ?? part.tool_name);
  const { text, succeeded } = resultOf(typed ? (value ?? reason ?? given) : given, name ?? '');
  const isFlagged =
    [part.is_error, part.isError].includes(true) ||
    part.status === 'error' ||
    // Pydantic AI's and Agent Framework's own marks.
    /^(denied|failed|interrupted)$/.test(stringOf(part.outcome) ?? '') ||
    stringOf(part.exception) !== null ||
    (typed && /error|denied/.test(String(type)));
  return { id: callIdOf(part), name, text, succeeded: isFlagged ? false : succeeded };
}

function imageIn(part: Fields): Image | null {
  const inline = part.inlineData ?? part.inline_data;
  const source = fieldsOf(inline ?? part.source ?? part);
  const type = stringOf(source.mimeType ?? source.mime_type ?? source.media_type ?? source.mediaType);
  if (!type?.startsWith('image/') && !/image/.test(stringOf(part.type) ?? '')) return null;
  const given = stringOf(
    source.data ??
      source.content ??
      fieldsOf(part.image_url).url ??
      part.image_url ??
      part.image ??
      part['image.image.url'],
  );
  const [prefix = '', stated] = /^data:([^;,]+);base64,/.exec(given ?? '') ?? [];
  const data = given?.slice(prefix.length) ?? '';
  return { media_type: stated ?? type ?? 'image/*', data: /^[\w+/=-]+$/.test(data) ? data : null };
}

/** Gemini runs code without a function call. This says it as one. */
export function withCodeAsCall(part: Fields): Fields {
  const [code, result] = [
    part.executableCode ?? part.executable_code,
    part.codeExecutionResult ?? part.code_execution_result,
  ];
  const name = 'code_execution';
  if (isRecord(code)) return { functionCall: { name, args: { code: code.code } } };
  if (!isRecord(result)) return part;
  const hasFailed = /FAILED|DEADLINE/.test(String(result.outcome));
  return {
    functionResponse: {
      name,
      response: hasFailed ? { error: result.output || result.outcome } : { result: result.output ?? '' },
    },
  };
}

/** The Vercel AI SDK's messages for display keep a call and its result in one part. Null: this is no such part. */
function shownCallIn(given: Fields): Fields | null {
  const part = { ...given, ...fieldsOf(given.toolInvocation) };
  const [isTool, name] = /^(?:dynamic-tool|tool-(.+))$/.exec(stringOf(given.type) ?? '') ?? [];
  if (!isTool || typeof part.state !== 'string') return null;
  const isError = /error|denied/.test(part.state);
  return {
    ...part,
    toolName: part.toolName ?? name,
    isError,
    ...(isError && { output: part.errorText ?? part.state }),
  };
}

function addPart(message: ChatMessage, part: Fields): void {
  const shown = shownCallIn(part);
  if (shown) {
    message.requests.push(...requestsIn([shown]));
    if ('output' in shown || 'result' in shown) message.answers.push(answerOf(shown));
    return;
  }
  const type = stringOf(part.type ?? part.part_kind) ?? 'text';
  const call = CALL.test(type) ? part : (part.functionCall ?? part.function_call ?? part.toolUse);
  const answer = ANSWER.test(type)
    ? part
    : (part.functionResponse ?? part.function_response ?? part.toolResult);
  const image = imageIn(part);
  const thought =
    fieldsOf(fieldsOf(part.reasoningContent).reasoningText).text ?? part.thinking ?? part.reasoning;
  const summary = recordsIn(part.summary ?? part.rawContent).map(({ text }) => text);
  const words = [part.text, part.content, part.refusal, thought, ...summary].flatMap(
    (text) => stringOf(text) ?? [],
  );
  const add = (field: 'text' | 'reasoning'): void => {
    message[field] = [message[field], ...words].filter(Boolean).join('\n');
  };

  if (isRecord(call)) message.requests.push(...requestsIn([call]));
  else if (isRecord(answer)) message.answers.push(answerOf(answer));
  else if (image) message.images.push(image);
  else if (part.thought || thought || REASONING.test(type)) add('reasoning');
  else if (/(text|refusal|prompt)$/.test(type)) add('text');
}

/** LangChain keeps a message's fields under `kwargs` or `data`, and its role in its class. */
function unwrapped(item: Fields): Fields {
  if (item.lc && Array.isArray(item.id)) return { type: item.id.at(-1), ...fieldsOf(item.kwargs) };
  return isRecord(item.data) && 'content' in item.data ? { type: item.type, ...item.data } : item;
}

function messageOf(item: Fields, defaultRole: ChatMessage['role']): ChatMessage {
  const fields = fromAutoGen(unwrapped(item));
  const type = stringOf(fields.type) ?? '';
  // In OpenAI's Responses API, these stand among the messages.
  if (fields.role === undefined && [CALL, ANSWER, REASONING].some((kind) => kind.test(type))) {
    const message = chatMessage(ANSWER.test(type) ? 'tool' : 'agent', '');
    addPart(message, fields);
    return message;
  }

  const role = fields.role ? (roleNamed(fields.role) ?? 'tool') : (roleNamed(type) ?? defaultRole);
  const message = chatMessage(role, '', {
    name: stringOf(fields.name ?? fields.sender ?? fields.source),
    reasoning: stringOf(fields.reasoning_content ?? fields.reasoning ?? fields.thought) ?? '',
  });
  const body = fields.parts ?? fields.content;
  for (const part of Array.isArray(body) ? body : [body])
    addPart(message, isRecord(part) ? withCodeAsCall(part) : { text: part });
  // Anthropic's calls come both as blocks and as a list when LangChain carries them.
  if (message.requests.length === 0)
    message.requests = requestsIn([decoded(fields.tool_calls), fields.function_call].flat());
  if (message.requests.length === 0)
    message.requests = requestsIn(fieldsOf(fields.additional_kwargs).tool_calls);
  if (role === 'tool' && message.answers.length === 0)
    message.answers.push(answerOf({ ...fields, content: message.text || body }));
  const isOnlyAnswers = message.answers.length > 0 && (role === 'tool' || (role === 'user' && !message.text));
  return isOnlyAnswers ? { ...message, role: 'tool', text: '' } : message;
}

/**
 * Reads chat messages as OpenAI's two APIs, Anthropic, Gemini, Bedrock, LangChain, the Vercel AI SDK and OpenTelemetry
 * write them: a text, one message, a list, or a whole request or response.
 */
export function messagesIn(value: unknown, defaultRole: ChatMessage['role']): ChatMessage[] {
  if (typeof value === 'string') return value ? [chatMessage(defaultRole, value)] : [];
  if (Array.isArray(value)) {
    const [role, text] = value;
    const isPair =
      value.length === 2 && typeof text === 'string' && /^\w+$/.test(stringOf(role) ?? '') && roleNamed(role);
    return isPair ? [chatMessage(isPair, text)] : value.flatMap((item) => messagesIn(item, defaultRole));
  }
  if (!isRecord(value)) return [];
  const isMessage =
    value.role !== undefined && ('content' in value || 'parts' in value || 'tool_calls' in value);
  const inner = isMessage
    ? undefined
    : (value.messages ?? value.contents ?? value.choices ?? value.generations ?? value.message);
  if (typeof inner === 'object' && inner !== null) return messagesIn(inner, defaultRole);
  if (Array.isArray(value.output) && !ANSWER.test(String(value.type)))
    return messagesIn(value.output, defaultRole);
  const message = messageOf(value, defaultRole);
  const { text, reasoning, images, requests, answers } = message;
  return [text, reasoning, images, requests, answers].some(({ length }) => length > 0) ? [message] : [];
}

/** The text and images of a message's content: a string or a list of blocks. Undefined: it holds nothing. */
export function readContent(content: unknown): ChatMessage | undefined {
  return messagesIn({ role: 'user', content }, 'user')[0];
}

export function textsOf(messages: readonly ChatMessage[], role: ChatMessage['role']): string[] {
  return messages.filter((message) => message.role === role && message.text).map(({ text }) => text);
}

/** Only a provider's id is that long, and it is given once. */
export const isUniqueCallId = (id: string | null): boolean =>
  /^(?:call|toolu|tooluse)_[\w-]{20,}$/.test(id ?? '');
