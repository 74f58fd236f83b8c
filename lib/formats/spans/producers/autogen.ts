import { chatMessage } from '@/lib/formats/chat/messages';
import { decoded, fieldsOf } from '@/lib/formats/payload';
import { taskIn } from '@/lib/formats/spans/operation';
import { attribute } from '@/lib/formats/spans/span';
import type { Producer } from './producer';

/** The agent that stands for the person. */
export const USER_PROXY = /^(user|human)([ _-]?proxy)?([ _-]?agent)?$/i;

const SELECTOR_PROMPT = 'You are in a role play game. The following roles are available';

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
    return own !== null && USER_PROXY.test(own) ? { role: null } : { agent: own };
  },
  unmask(message) {
    if (message.text.startsWith(SELECTOR_PROMPT)) return chatMessage('system', message.text);
    return undefined;
  },
};
