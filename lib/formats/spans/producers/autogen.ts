import { chatMessage } from '@/lib/formats/chat/messages';
import { decoded, fieldsOf } from '@/lib/formats/payload';
import { taskIn } from '@/lib/formats/spans/operation';
import { attribute } from '@/lib/formats/spans/span';
import type { SpanNode } from '@/lib/formats/spans/tree';
import type { Producer } from './index';

/** The agent that stands for the person. */
export const USER_PROXY = /^(user|human)([ _-]?proxy)?([ _-]?agent)?$/i;

/** How a team asks its own model for the next speaker, a plan or the answer. Agent Framework has the same Magentic prompts. */
const TEAM_PROMPT =
  /^\s*(You are in a role play game\. The following roles|Fantastic\. To address this request we have assembled|Recall we are working on the following request:|As a reminder, we are working to solve the following task:|Please briefly explain what went wrong on this last run|We are working on the following task:[^]*\nWe have completed the task\.)/;
const SURVEY =
  /^\s*Below I will present you a request\.[^]*?Here is the request:\s+([^]*)\n\nHere is the pre-survey:/;

const PROXY_DESCRIPTION = 'A human user';

/** A model's span drops the names of those who spoke in the user's role. The spans of the agents have them. */
function arrange(nodes: SpanNode[]): void {
  const proxies = new Set(nodes.flatMap(({ operation }) => (operation.asksUser && operation.agent) || []));
  const speakers = new Map<string, string>();
  for (const { operation } of nodes) {
    if (operation.role === 'agent' && proxies.has(operation.agent ?? '')) operation.role = null;
    if (/\.on_messages(_stream)?$/.test(operation.name))
      for (const { name, text } of operation.task)
        if (name !== null) speakers.set(text, proxies.has(name) ? 'user' : name);
    if (operation.role !== 'model' || speakers.size === 0) continue;
    operation.input = operation.input.map((message) => {
      const name = message.role === 'user' && speakers.get(message.text);
      return name ? { ...message, name } : message;
    });
  }
}

/** AutoGen's own spans, and those of OpenInference. Its handoff tools are `transfer_to_NAME`, as OpenAI's. */
export const autogen: Producer = {
  read(span, { role, agent, task }) {
    const { name } = span;
    if (
      /^autogen (publish|process|send|create|ack)\b|(GroupChat|Swarm|GraphFlow)\.run(_stream)?$/.test(name)
    ) {
      const { messages } = fieldsOf(decoded(attribute(span, 'message')));
      return { role: 'team', task: task.length > 0 ? task : taskIn(messages) };
    }
    if (role !== 'agent') return undefined;
    const own = /^(.+)\.on_messages(_stream)?$/.exec(name)?.[1] ?? agent;
    const isProxy =
      USER_PROXY.test(own ?? '') || attribute(span, 'gen_ai.agent.description') === PROXY_DESCRIPTION;
    return isProxy ? { role: null, agent: own, asksUser: true } : { agent: own };
  },
  arrange,
  reclassify(message) {
    if (TEAM_PROMPT.test(message.text)) return chatMessage('system', message.text);
    const request = SURVEY.exec(message.text)?.[1];
    return request === undefined ? undefined : { ...message, name: null, text: request };
  },
};
