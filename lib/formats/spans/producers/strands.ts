import { chatMessage } from '@/lib/formats/chat/messages';
import { decodedOrRepr } from '@/lib/formats/chat/python';
import { fieldsOf, recordsIn, textOf } from '@/lib/formats/payload';
import { detail, instructionsIn } from '@/lib/formats/spans/exchange';
import { callOf, taskIn, type ToolCall } from '@/lib/formats/spans/operation';
import { attribute, type Span, textAttribute } from '@/lib/formats/spans/span';
import type { Producer } from './index';

const DEFAULT_NAME = 'Strands Agents';
const FORMAT_PROMPT = 'You must format the previous response as structured output.';

/** A tool's input and result are in span events, by the older conventions or the newer. */
function toolCall(span: Span, known: ToolCall): ToolCall {
  const inEvent = (name: string, key: string): unknown =>
    span.events.find((event) => event.name === name)?.attributes.get(key);
  const firstPart = (key: string): Record<string, unknown> =>
    fieldsOf(recordsIn(recordsIn(detail(span, key))[0]?.parts)[0]);
  const args = inEvent('gen_ai.tool.message', 'content') ?? firstPart('gen_ai.input.messages').arguments;
  const answer = inEvent('gen_ai.choice', 'message') ?? firstPart('gen_ai.output.messages').response;
  if (args === undefined && answer === undefined && !span.attributes.has('gen_ai.tool.status')) return known;

  const call =
    answer === undefined
      ? { ...known, args: decodedOrRepr(args) ?? known.args }
      : callOf(span, args ?? known.args, answer);
  const status = textAttribute(span, 'gen_ai.tool.status');
  if (status !== null && /^(error|cancel)/.test(status)) return { ...call, succeeded: false };
  // An interrupt ends the span with neither a status nor a result.
  return status === null && call.result === null && call.succeeded !== false
    ? { ...call, succeeded: null, waits: true }
    : call;
}

/** Strands Agents, with its swarms and graphs. */
export const strands: Producer = {
  read(span, { role, agent, call, input }) {
    const operation = textAttribute(span, 'gen_ai.operation.name');
    if (operation === 'invoke_swarm' || operation === 'invoke_graph') {
      const given = span.events.find(({ name }) => name === 'gen_ai.user.message')?.attributes.get('content');
      return { role: 'team', task: taskIn(given ?? detail(span, 'gen_ai.input.messages')) };
    }
    if (role === 'tool' && call) return { call: toolCall(span, call) };
    if (role !== 'agent') return undefined;
    return {
      isUnnamed: agent === DEFAULT_NAME,
      input: [...instructionsIn(attribute(span, 'system_prompt')), ...input],
    };
  },
  reclassify: ({ text }) => (text === FORMAT_PROMPT ? chatMessage('system', text) : undefined),
  transferIn({ tool, args }) {
    if (tool !== 'handoff_to_agent') return undefined;
    const { agent_name: to, message, context } = fieldsOf(args);
    const shared = Object.keys(fieldsOf(context)).length > 0 ? `\n${textOf(context)}` : '';
    // The swarm builds the receiver's prompt from the message and the request.
    return {
      to: textOf(to),
      text: message === undefined ? null : textOf(message) + shared,
      context: null,
      returns: false,
    };
  },
};
