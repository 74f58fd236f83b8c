import { type ChatMessage, chatMessage, messagesIn, requestsIn } from '@/lib/formats/chat/messages';
import { fieldsOf, jsonValue } from '@/lib/formats/payload';
import { detail, instructionsIn } from '@/lib/formats/spans/exchange';
import { callOf } from '@/lib/formats/spans/operation';
import { attribute, type Span, textAttribute } from '@/lib/formats/spans/span';
import type { Producer } from './index';

function replyOf(span: Span): ChatMessage[] {
  const text =
    textAttribute(span, 'ai.response.text', 'ai.result.text', 'ai.response.object', 'ai.result.object') ?? '';
  const requests = requestsIn(detail(span, 'ai.response.toolCalls') ?? detail(span, 'ai.result.toolCalls'));
  const reasoning = textAttribute(span, 'ai.response.reasoning') ?? '';
  return text || reasoning || requests.length > 0
    ? [chatMessage('agent', text, { requests, reasoning })]
    : [];
}

/** The Vercel AI SDK. One `generateText` or `streamText` is an agent, named by its `functionId`. */
export const vercel: Producer = {
  read(span, { model }) {
    const operation = textAttribute(span, 'ai.operationId') ?? span.name;
    if (operation === 'ai.toolCall') {
      const args = attribute(span, 'ai.toolCall.args', 'ai.toolCall.input');
      const answer = jsonValue(attribute(span, 'ai.toolCall.result', 'ai.toolCall.output'));
      const call = callOf(span, args, answer, textAttribute(span, 'ai.toolCall.name'));
      return { role: 'tool', call: { ...call, id: textAttribute(span, 'ai.toolCall.id') } };
    }
    const [isGeneration, step] = /^ai\.(?:generate|stream)(?:Text|Object)(\.do\w+)?$/.exec(operation) ?? [];
    if (!isGeneration) return undefined;
    const both = { output: replyOf(span), model: model ?? textAttribute(span, 'ai.model.id') };
    if (step)
      return { ...both, role: 'model', input: messagesIn(detail(span, 'ai.prompt.messages'), 'user') };
    const { system, prompt, messages } = fieldsOf(detail(span, 'ai.prompt'));
    const name = textAttribute(span, 'ai.telemetry.functionId');
    return {
      ...both,
      role: 'agent',
      agent: name ?? 'agent',
      isUnnamed: name === null,
      input: [...instructionsIn(system), ...messagesIn(messages ?? prompt, 'user')],
      task: [],
    };
  },
};
