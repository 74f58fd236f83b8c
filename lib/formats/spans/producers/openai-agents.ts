import { fieldsOf } from '@/lib/formats/payload';
import { messageIn } from '@/lib/formats/spans/operation';
import { attribute } from '@/lib/formats/spans/span';
import type { Producer } from './index';

/** In Python, a call that waits for approval has a span, whose output is the repr of that wait. */
const AWAITS_APPROVAL = /^FunctionToolResult\([^]*\bToolApprovalItem\(/;

/** One instrumentation writes the Python form of a call or of reasoning as if the model had said it. */
const PYTHON_OBJECT = /^Response(FunctionToolCall|ReasoningItem)\(.*\n?/gm;

/** The OpenAI Agents SDK, by its own tracing or another instrumentation. */
export const openaiAgents: Producer = {
  read(span, { role, call, output }) {
    if (role === 'model' || role === 'agent')
      return {
        output: output.map((message) => ({
          ...message,
          text: message.text.replace(PYTHON_OBJECT, ''),
        })),
      };
    if (!call) return undefined;
    const to = /^handoff to (.+)/.exec(span.name)?.[1];
    if (to !== undefined)
      return {
        role: 'handoff',
        call: { ...call, args: null, transfer: { to, text: '', context: 'shared', returns: false } },
      };
    if (AWAITS_APPROVAL.test(call.result ?? ''))
      return { call: { ...call, result: null, succeeded: false, waits: true } };
    return attribute(span, 'openai.agents.mcp') ? { call: { ...call, hidesFailure: true } } : undefined;
  },
  // LangGraph's supervisor and swarm, and AutoGen's swarm, name their handoff tools likewise.
  transferIn({ tool, args }) {
    const to = /^(?:transfer|delegate|assign)_(?:back_)?to_(.+)/.exec(tool)?.[1];
    const text = Object.keys(fieldsOf(args)).length > 0 ? messageIn(args) : '';
    return to === undefined ? undefined : { to, text, context: 'shared', returns: false, isGuess: true };
  },
};
