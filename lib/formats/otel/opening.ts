import { decoded } from '@/lib/formats/payload';
import { type ChatMessage, textsOf } from './messages';
import { agentKey } from './roles';
import { attribute } from './span';
import { type Step, UNNAMED_AGENT } from './steps';
import type { SpanNode } from './tree';

/** The conversation as it stood when the trace began. */
export interface Opening {
  /** The agent that the user spoke to. */
  lead: string;
  request: string | null;
  /** Earlier turns, and then the request. */
  messages: Pick<ChatMessage, 'role' | 'text'>[];
}

/** OpenInference's input to the outermost chain or agent, where that is plain text. */
function entryText(nodes: readonly SpanNode[]): string | null {
  for (const { span, role } of nodes) {
    if (role !== null && role !== 'agent') break;
    const input = decoded(attribute(span, 'input.value'));
    if (input !== undefined) return typeof input === 'string' && input !== '' ? input : null;
  }
  return null;
}

/** Once a model has answered or a tool has started an agent, text in the user's role may be an agent's. */
function firstPrompt(steps: readonly Step[]): ChatMessage[] {
  let ofAgent: ChatMessage[] = [];
  let firstTurn: Step | undefined;
  for (const step of steps) {
    if (step.role === 'agent' && step.tool) break;
    if (step.tool) continue;
    if (firstTurn && step.turn !== firstTurn) break;
    const { input } = step.exchange;
    const isPrompted = textsOf(input, 'user').length > 0;
    if (step.role === 'model' && isPrompted) return input;
    if (step.role === 'model') firstTurn ??= step;
    else if (isPrompted && ofAgent.length === 0) ofAgent = input;
  }
  return ofAgent;
}

export function openingOf(nodes: readonly SpanNode[], steps: readonly Step[]): Opening {
  const prompt = firstPrompt(steps).filter(({ role, text }) => text && (role === 'user' || role === 'agent'));
  const last = prompt.findLastIndex(({ role }) => role === 'user');
  // A template may have wrapped the user's words in retrieved text before the model saw them.
  const request = entryText(nodes) ?? prompt[last]?.text ?? null;

  // A server may wrap the agent in a span of its own, under another spelling of the name.
  const active = steps.find(({ role }) => role !== 'agent') ?? steps[0];
  let lead = active;
  while (lead?.owner) lead = lead.owner;
  return {
    lead:
      (lead && active && agentKey(lead.agent) === agentKey(active.agent) ? active : lead)?.agent ??
      UNNAMED_AGENT,
    request,
    messages:
      request === null ? [] : [...prompt.slice(0, Math.max(last, 0)), { role: 'user', text: request }],
  };
}
