import { type ChatMessage, chatMessage, messagesIn } from '@/lib/formats/chat/messages';
import { resultOf } from '@/lib/formats/chat/results';
import { fieldsOf } from '@/lib/formats/payload';
import { groupBy } from '@/lib/text/order';
import { messageIn } from '@/lib/formats/spans/operation';
import { agentAround, type SpanNode } from '@/lib/formats/spans/tree';
import type { Producer } from './index';

const PLANNING =
  /^You are a world expert at analyzing a situation[^]*?(?:Here is your task|given the following task):\n```\n([^]*)\n```\n/;
const STEERING =
  /^(Now proceed and carry out this plan\.|Now write your updated facts below|Based on the above, please provide an answer)/;
const MANAGED =
  /^You're a helpful agent named '([^'\n]+)'\.\nYou have been submitted this task by your manager\.\n---\nTask:\n([^]*?)(\n---\nYou're helping your manager[^]*)?$/;
const OBSERVATION = /^(?:Call id: (\S+)\n)?(?:Observation:\s?|(?=Error:\n[^]*Now let's retry))/;
const CODE_AGENT = 'You are an expert assistant who can solve any task using code';

/** A managed agent's task is wrapped in a note that names it. The name is kept as the addressee's, and is empty for the manager. */
function taskOf(message: ChatMessage, text: string): ChatMessage {
  const [, name, task] = MANAGED.exec(text) ?? [];
  return { ...message, text: task ?? text, name: `to:${name ?? ''}` };
}

const addresseeOf = ({ operation }: SpanNode): string | undefined =>
  operation.input.find(({ name }) => name?.startsWith('to:'))?.name?.slice('to:'.length) || undefined;

/** A planning prompt may be in any words, but it quotes the task that the agent's next prompt begins with. */
function unwrapPlanning(models: SpanNode[]): void {
  models.forEach(({ operation }, index) => {
    const task = models[index + 1]?.operation.input.find(({ name }) => name?.startsWith('to:'));
    if (!task || operation.input.some(({ name, role }) => role === 'agent' || name?.startsWith('to:')))
      return;
    operation.input = operation.input.map((message) =>
      message.role === 'user' && message.text.includes(task.text) ? task : message,
    );
  });
}

/** Where only the model's client was instrumented, the prompts alone show who speaks. */
function addAgents(nodes: SpanNode[], models: SpanNode[]): void {
  const managed = models.filter(addresseeOf);
  if (managed.length === 0) return;
  const stretches: SpanNode[][] = [];
  models.forEach((model, index) => {
    const before = models[index - 1];
    if (before && addresseeOf(before) === addresseeOf(model)) stretches.at(-1)?.push(model);
    else stretches.push([model]);
  });
  const inside = stretches.flatMap((stretch) => {
    const name = stretch[0] && addresseeOf(stretch[0]);
    const answer = stretch.at(-1)?.operation.output[0]?.requests.find((call) => call.name === 'final_answer');
    const output = messagesIn(answer && messageIn(answer.args), 'agent');
    return name ? agentAround(nodes, stretch, { agent: name, context: 'isolated', output }) : stretch;
  });
  if (managed.length < models.length) agentAround(nodes, inside, { agent: 'manager' });
}

/** A CodeAgent calls its tools in code. Without their spans, the code is the call and the next observation its result. */
function addCodeCalls(models: SpanNode[]): void {
  models.forEach(({ operation }, index) => {
    const [reply] = operation.output;
    const isCoding = operation.input.some(({ text }) => text.startsWith(CODE_AGENT));
    if (isCoding) operation.blindSpot = 'calls its tools in code, and they have no spans';
    const next = models[index + 1]?.operation.input.at(-1);
    const isOwn = models[index + 1]?.parent === models[index]?.parent;
    if (!reply || reply.requests.length > 0 || !isOwn || next?.role !== 'tool' || next.name !== 'observation')
      return;
    const code = /(?:```(?:py|python)?\n|<code>|Code:\s*(?!\s*```))([^]*?)(?:```|<\/code>|$)/.exec(
      reply.text,
    )?.[1];
    if (code !== undefined)
      operation.output = [
        { ...reply, requests: [{ id: null, name: 'python_interpreter', args: { code: code.trim() } }] },
      ];
  });
}

/** smolagents, as OpenInference records it or its model's client. */
export const smolagents: Producer = {
  read({ name, attributes }, { role, call }) {
    if (role === 'agent' && name.endsWith('.run') && attributes.has('smolagents.max_steps')) {
      const agent = name.slice(0, -'.run'.length);
      return { agent, isUnnamed: /^(Code|ToolCalling)Agent$/.test(agent), context: 'isolated' };
    }
    const { args, kwargs, sanitize_inputs_outputs: flag } = fieldsOf(call?.args);
    if (!call || flag === undefined) return undefined;
    const given: unknown[] = Array.isArray(args) ? args : [];
    return { call: { ...call, args: given.length > 0 ? { args: given, ...fieldsOf(kwargs) } : kwargs } };
  },
  reclassify(message) {
    const { text } = message;
    const observed = OBSERVATION.exec(text);
    if (observed) {
      const answer = { id: observed[1] ?? null, name: null, ...resultOf(text.slice(observed[0].length)) };
      return chatMessage('tool', '', { name: 'observation', answers: [answer] });
    }
    if (STEERING.test(text)) return chatMessage('system', text);
    const task = PLANNING.exec(text)?.[1] ?? /^New task:\n([^]*)/.exec(text)?.[1];
    return task !== undefined || MANAGED.test(text) ? taskOf(message, task ?? text) : undefined;
  },
  arrange(nodes) {
    for (const trace of groupBy(nodes, ({ operation }) => operation.traceId).values()) {
      const models = trace.filter(
        ({ operation, parent }) => operation.role === 'model' && parent?.operation.role !== 'model',
      );
      const has = (role: string): boolean => trace.some(({ operation }) => operation.role === role);
      if (!has('agent')) unwrapPlanning(models);
      // Even the final answer is a tool's, so an agent without any has run its code elsewhere.
      if (has('tool')) continue;
      if (!has('agent')) addAgents(nodes, models);
      addCodeCalls(models);
    }
  },
};
