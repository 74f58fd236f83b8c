import { chatMessage } from '@/lib/formats/chat/messages';
import { fieldsOf, textOf } from '@/lib/formats/payload';
import type { Producer } from './index';

/** What an agent is told in autonomous mode, in place of the user's answer. */
const GO_ON = 'User did not respond. Continue assisting autonomously.';

/** Microsoft Agent Framework. It answers a handoff tool itself, so that only the model's request shows it. */
export const agentFramework: Producer = {
  read: ({ name }) => (/^workflow[._](run|invoke|session)$/.test(name) ? { role: 'team' } : undefined),
  transferIn({ tool, args }) {
    const to = /^handoff_to_(.+)/.exec(tool)?.[1];
    if (to === undefined) return undefined;
    const { context, reasonForHandoff: reason } = fieldsOf(args);
    const transfer = { text: textOf(context ?? reason) ?? '', context: 'shared', returns: false } as const;
    // In .NET the tools are numbered.
    return /^\d+$/.test(to) ? { ...transfer, to: null } : { ...transfer, to, isGuess: true };
  },
  reclassify: ({ text }) => (text === GO_ON ? chatMessage('system', text) : undefined),
};
