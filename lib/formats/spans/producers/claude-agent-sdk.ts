import { fieldsOf, textOf } from '@/lib/formats/payload';
import type { Producer } from './producer';

const LEAD = /^ClaudeAgent(SDK)?\.(query|prompt|turn|ClaudeSDKClient\.\w+)$/;

/** The Claude Agent SDK, as OpenInference records it. It has no model spans. */
export const claudeAgentSdk: Producer = {
  read({ name }, { role, agent }) {
    if (role !== 'agent' || !name.startsWith('ClaudeAgent')) return undefined;
    // A sub-agent's span is named after the tool that started it.
    return { agent: LEAD.test(name) ? (agent ?? 'main') : 'sub-agent', isUnnamed: !LEAD.test(name) };
  },
  transferIn({ tool, args }) {
    const { subagent_type: type, prompt } = fieldsOf(args);
    if ((tool !== 'Agent' && tool !== 'Task') || typeof prompt !== 'string') return undefined;
    const to = textOf(type) ?? 'general-purpose';
    return { to, text: prompt, context: to === 'fork' ? 'shared' : 'isolated', returns: true };
  },
};
