import { type ChatMessage, chatMessage, messagesIn } from '@/lib/formats/chat/messages';
import { RETRY } from '@/lib/formats/chat/results';
import { decoded, recordsIn, textOf } from '@/lib/formats/payload';
import { attributesOf } from '@/lib/formats/spans/encodings';
import { detail, eventMessages, INPUT_EVENTS, OUTPUT_EVENTS } from '@/lib/formats/spans/exchange';
import { callOf } from '@/lib/formats/spans/operation';
import { attribute, textAttribute } from '@/lib/formats/spans/span';
import type { Producer } from './index';

/** A structured answer comes as a call of this tool, which nothing runs. */
export const OUTPUT_TOOL = /^final_result(_|$)/;

function withAnswer(message: ChatMessage): ChatMessage {
  const answers = message.requests.filter(({ name }) => OUTPUT_TOOL.test(name));
  const text = [message.text, ...answers.map(({ args }) => textOf(args))].filter(Boolean).join('\n');
  return { ...message, text, requests: message.requests.filter((request) => !answers.includes(request)) };
}

/** Pydantic AI, in each version of its instrumentation. */
export const pydanticAi: Producer = {
  read(span, { role, agent, call, input, output }) {
    if (span.name === 'agent run' || span.attributes.has('pydantic_ai.all_messages')) {
      const name = agent ?? textAttribute(span, 'agent_name') ?? 'agent';
      const history = messagesIn(detail(span, 'pydantic_ai.all_messages'), 'user');
      const said = messagesIn(textOf(attribute(span, 'final_result')), 'agent');
      return {
        role: 'agent',
        agent: name,
        isUnnamed: name === 'agent',
        input: input.length > 0 ? input : history.filter((message) => message.role === 'system'),
        output: said.length > 0 ? said : output,
      };
    }
    if (span.name === 'running tool' || (call && span.attributes.has('pydantic_ai.tool.deferral.name'))) {
      const own =
        span.attributes.has('tool_arguments') || !call
          ? callOf(span, attribute(span, 'tool_arguments'), attribute(span, 'tool_response'))
          : call;
      const exceptions = span.events.map((event) => textOf(attribute(event, 'exception.type')));
      const isDeferred = [textAttribute(span, 'pydantic_ai.tool.deferral.name'), ...exceptions].some((name) =>
        /(ApprovalRequired|CallDeferred)$/.test(name ?? ''),
      );
      return { role: 'tool', call: isDeferred ? { ...own, succeeded: false, waits: true } : own };
    }
    if (role === 'model' && span.attributes.has('model_request_parameters') && output.length > 0) {
      const answered = output.map(withAnswer);
      const isAnswer =
        output.some(({ requests }) => requests.length > 0) &&
        answered.every(({ requests }) => requests.length === 0);
      return { output: answered, ...(isAnswer && { stopsForCall: false }) };
    }
    if (role !== 'model' || input.length > 0) return undefined;
    // The first version lists the conventions' events in one attribute.
    const events = recordsIn(decoded(attribute(span, 'events'))).map((event) => ({
      name: textOf(event['event.name']) ?? '',
      attributes: attributesOf(event),
    }));
    if (events.length === 0) return undefined;
    return {
      input: messagesIn(eventMessages({ events }, INPUT_EVENTS), 'user'),
      output: messagesIn(eventMessages({ events }, OUTPUT_EVENTS), 'agent'),
    };
  },
  reclassify: ({ text }) => (RETRY.test(text) ? chatMessage('system', text) : undefined),
};
