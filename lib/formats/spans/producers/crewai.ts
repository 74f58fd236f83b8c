import { chatMessage, messagesIn } from '@/lib/formats/chat/messages';
import { decodedOrRepr } from '@/lib/formats/chat/python';
import { decoded, fieldsOf, recordsIn, stringOf, textOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { detail } from '@/lib/formats/spans/exchange';
import { callOf, type Operation, type ToolCall, type Transfer } from '@/lib/formats/spans/operation';
import { attribute, type Span, textAttribute } from '@/lib/formats/spans/span';
import { crewUsageIn } from './crewai-tokens';
import type { Producer } from './index';

const DELEGATION = /^(delegate[ _]work|ask[ _]question)[ _]to[ _]co-?worker$/i;

/** CrewAI appends its format instructions to every third result. */
const REMINDER = /\s*You ONLY have access to the following tools[^]*$/;

/** The prompts with which CrewAI steers an agent in mid-task. */
const STEERING =
  /^\s*(Analyze the tool result\.|Now it's time you MUST give|I did it wrong\.|Summarize the following text)/;

/** What the person typed, where a task asks for human input. */
const FEEDBACK = /^User feedback: ([^]*)\nInstructions: Use this feedback/;

const joined = (texts: unknown[]): string => texts.filter(stringOf).join('\n\n');

/** Older spans record the parsed call as a repr, and newer ones the parameters of `run`. */
function argumentsIn(given: unknown): unknown {
  const { calling, args, kwargs, ...others } = fieldsOf(given);
  if (typeof calling === 'string') return decodedOrRepr(/\barguments=([^]*)$/.exec(calling)?.[1]) ?? given;
  if (isRecord(calling)) return calling.arguments;
  const isBound = isRecord(kwargs) && Object.keys(others).length === 0 && recordsIn(args).length === 0;
  return isBound ? kwargs : given;
}

/** The span of one task. Its `graph.node.parent_id` follows the crew's list of agents, not the order of work. */
function task(span: Span): Partial<Operation> {
  const [given, result] = [fieldsOf(detail(span, 'input.value')), fieldsOf(detail(span, 'output.value'))];
  const description = attribute(span, 'formatted_description') ?? result.description;
  // Older spans are all named after the class, and have the agent's repr among their input.
  const [, , role] = /\brole=(['"])(.+?)(?:\\n)*\1 goal=/.exec(textOf(given.agent) ?? '') ?? [];
  return {
    role: 'agent',
    agent: (textAttribute(span, 'graph.node.id') ?? role ?? span.name.replace(/\._execute_core$/, '')).trim(),
    follows: null,
    task: messagesIn(joined([description, result.expected_output, given.context]), 'user'),
    context: description ? 'isolated' : null,
    output: messagesIn(result.raw, 'agent'),
  };
}

function delegationIn({ tool, args }: ToolCall): Transfer | undefined {
  if (!DELEGATION.test(tool.trim())) return undefined;
  const { coworker, co_worker: spelt, task, question, context } = fieldsOf(args);
  const to = textOf(coworker ?? spelt)
    ?.replace(/^\[|\]$|["\n]/g, '')
    .trim();
  const text = [task ?? question, context].map((part) => textOf(part));
  return to ? { to, text: joined(text), context: 'isolated', returns: true, tracesCalls: true } : undefined;
}

/** CrewAI, as OpenInference records it. */
export const crewai: Producer = {
  read(span, { call }) {
    if (span.name.endsWith('._execute_core')) return task(span);
    if (/\.kickoff(_async)?$/.test(span.name) && !span.attributes.has('graph.node.id')) {
      const inputs = fieldsOf(decoded(attribute(span, 'crew_inputs')));
      // The tasks are recorded before the inputs are put into them.
      const request = joined(
        recordsIn(detail(span, 'crew_tasks')).map(({ description }) => description),
      ).replace(
        /\{([\w-]+)\}/g,
        (placeholder, name: string) =>
          (Object.hasOwn(inputs, name) ? textOf(inputs[name]) : null) ?? placeholder,
      );
      return { role: 'team', task: messagesIn(request, 'user'), crewUsage: crewUsageIn(span) };
    }
    if (span.name === 'Crew Created')
      return { hasMemory: /^true$/i.test(textAttribute(span, 'crew_memory') ?? '') };
    if (span.name === 'crewai.workflow') return { role: 'team' };
    if (!call || !/\.(_use|_?run)$/.test(span.name)) return undefined;
    const answer = attribute(span, 'output.value');
    const args = argumentsIn(call.args);
    return {
      call: typeof answer === 'string' ? callOf(span, args, answer.replace(REMINDER, '')) : { ...call, args },
    };
  },
  arrange(nodes) {
    // Memory adds earlier tasks to a prompt, so a brief need not be all that its receiver got.
    if (!nodes.some(({ operation }) => operation.hasMemory)) return;
    for (const { operation } of nodes) {
      const transfer = operation.call && delegationIn(operation.call);
      if (operation.call && transfer) operation.call.transfer = { ...transfer, context: null };
      if (operation.name.endsWith('._execute_core')) operation.context = null;
    }
  },
  reclassify(message) {
    const task = /^\s*Current Task: ([^]*?)(\n\nBegin! This is VERY important[^]*)?$/.exec(message.text)?.[1];
    if (task !== undefined) return { ...message, text: task };
    const feedback = FEEDBACK.exec(message.text)?.[1];
    if (feedback !== undefined) return { ...message, name: 'user', text: feedback };
    return STEERING.test(message.text) ? chatMessage('system', message.text) : undefined;
  },
  transferIn: delegationIn,
};
