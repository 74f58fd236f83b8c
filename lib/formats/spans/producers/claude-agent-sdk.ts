import { decoded, fieldsOf, jsonValue, textOf } from '@/lib/formats/payload';
import { callOf, type ToolCall, type Transfer } from '@/lib/formats/spans/operation';
import { attribute, type Span } from '@/lib/formats/spans/span';
import type { SpanNode } from '@/lib/formats/spans/tree';
import type { Producer } from './index';

const LEAD = /^ClaudeAgent(SDK)?\.(query|prompt|turn|ClaudeSDKClient\.\w+)$/;

function transferIn({ tool, args }: ToolCall): Transfer | undefined {
  const { subagent_type: type, prompt } = fieldsOf(args);
  if ((tool !== 'Agent' && tool !== 'Task') || typeof prompt !== 'string') return undefined;
  const to = textOf(type) ?? 'general-purpose';
  return { to, text: prompt, context: to === 'fork' ? 'shared' : 'isolated', returns: true };
}

function toolCall(span: Span, known: ToolCall): ToolCall {
  // The session ended before the tool answered, which it may have run all the same.
  if (span.statusMessage === 'Abandoned') return { ...known, result: null, succeeded: null };
  const answer = attribute(span, 'output.value');
  // Even a plain answer is written as JSON.
  const call = /^"/.test(textOf(answer) ?? '') ? callOf(span, known.args, jsonValue(answer)) : known;
  return fieldsOf(decoded(answer)).backgroundTaskId ? { ...call, hidesFailure: true } : call;
}

function arrange(nodes: SpanNode[]): void {
  const parents = new Set(nodes.map(({ parent }) => parent));
  const waiting = new Set<SpanNode>();
  const inSdk = new Set<SpanNode | null>();
  for (const node of nodes) {
    const { call, name } = node.operation;
    if (LEAD.test(name) || inSdk.has(node.parent)) inSdk.add(node);
    // The SDK asks for permission in mid-call, and no span shows that.
    if (call && inSdk.has(node)) call.may_have_asked = true;
    // A sub-agent in the background begins after its call has ended, and is then recorded under the lead.
    if (call && call.succeeded !== false && transferIn(call) && !parents.has(node)) waiting.add(node);
    if (name !== 'ClaudeAgentSDK.Subagent') continue;
    const [caller, ...others] = [...waiting].filter(({ parent }) => parent === node.parent);
    if (!caller || others.length > 0) continue;
    node.parent = caller;
    waiting.delete(caller);
  }
}

/** The Claude Agent SDK, as OpenInference records it. It has no model spans. */
export const claudeAgentSdk: Producer = {
  read(span, { role, agent, call }) {
    const { name, attributes } = span;
    if (call && attributes.has('tool.id') && name === call.tool) return { call: toolCall(span, call) };
    if (role !== 'agent' || !name.startsWith('ClaudeAgent')) return undefined;
    // A sub-agent's span is named after the tool that started it.
    return { agent: LEAD.test(name) ? (agent ?? 'main') : 'sub-agent', isUnnamed: !LEAD.test(name) };
  },
  arrange,
  transferIn,
};
