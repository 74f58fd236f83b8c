import { asText, type Fields, recordsIn, stringOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';

/** The names under which a person takes part in a chat of agents. */
export const USERS_NAME = /^(?:user|human|user[_ ]?proxy(?:[_ ]?agent)?|admin)$/i;

const RESULTS = /^(?:ToolCallExecutionEvent|FunctionExecutionResultMessage)$/;
const REQUESTS = /^(?:ToolCallRequestEvent|AssistantMessage)$/;
const SAID =
  /^(?:(?:Text|MultiModal|Stop|Handoff|ToolCallSummary|Structured)Message(?:\[.*)?|CodeGenerationEvent)$/;

const results = (source: unknown, list: unknown): Fields => ({
  source,
  role: 'tool',
  content: recordsIn(list).map((one) => ({ ...one, type: 'tool_result' })),
});

/** AutoGen tells a message's role by its class and its source. Gives it as OpenAI would, and any other message as it is. */
export function fromAutoGen(message: Fields): Fields {
  const { role, content, source } = message;
  // Up to version 0.2, one message holds the results of several calls.
  if (Array.isArray(message.tool_responses)) return results(source, message.tool_responses);
  const type = role === undefined ? (stringOf(message.type) ?? '') : '';
  if (RESULTS.test(type)) return results(source, content);
  if (REQUESTS.test(type) && Array.isArray(content))
    return { ...message, role: 'assistant', content: null, tool_calls: content };
  if (type === 'ThoughtEvent') return { source, role: 'assistant', thought: content };
  if (!SAID.test(type) || typeof source !== 'string') return message;
  const text = isRecord(content) ? asText(content) : content;
  return { ...message, role: USERS_NAME.test(source) ? 'user' : 'assistant', content: text };
}
