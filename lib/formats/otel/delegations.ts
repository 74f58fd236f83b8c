import { receiverIn, TRANSFER } from '@/lib/formats/adk/conventions';
import { textOf } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import type { Handoff } from '@/lib/model/events';
import { textsOf } from './messages';
import { agentKey } from './roles';
import { textAttribute } from './span';
import type { Step } from './steps';
import { messageIn, type ToolUses } from './tools';

export interface Delegation extends Pick<Handoff, 'from' | 'to' | 'text' | 'context'> {
  /** What the receiver reports back when the step closes. Left out where it keeps the work. */
  reply?: string | null;
}

/** The delegations of a trace, each under the step that records it. */
export function delegationsIn(
  steps: readonly Step[],
  uses: ToolUses,
  request: string | null,
): Map<Step, Delegation> {
  const delegations = new Map<Step, Delegation>();
  const agents = steps.filter(({ role }) => role === 'agent');
  const names = new Map(agents.map(({ agent }) => [agentKey(agent), agent]));
  const graphNodes = new Map(agents.map(({ span, agent }) => [textAttribute(span, 'graph.node.id'), agent]));
  graphNodes.delete(null);
  const turns = steps.filter(({ role, tool }) => role === 'model' && !tool);
  const prompted = turns.filter((turn) => textsOf(turn.exchange.input, 'user').length > 0);
  const firstTurns = new Map(prompted.toReversed().map((turn) => [turn.owner, turn]));
  const lastTurns = new Map(
    turns.filter(({ exchange }) => exchange.output.length > 0).map((turn) => [turn.owner, turn]),
  );
  /** Agents that were handed the conversation and have not started yet. */
  const awaited = new Set<string>();
  const toolsWithAgent = new Set<Step>();

  function transferTarget({ role, span, start, agent }: Step): string | null | undefined {
    const nextAgent = (): string | undefined =>
      agents.find((next) => next.start >= start && next.agent !== agent)?.agent;
    if (role === 'handoff')
      return (
        textAttribute(span, 'gen_ai.handoff.to_agent') ??
        /^handoff to (.+)/.exec(span.name)?.[1] ??
        nextAgent()
      );
    const { tool, args, succeeded } = uses.ofSpan(span);
    if (succeeded === false || !tool.startsWith('transfer_to_')) return null;
    if (tool !== TRANSFER) return names.get(agentKey(tool.slice('transfer_to_'.length)));
    return (isRecord(args) && textOf(receiverIn(args))) || nextAgent();
  }

  function callAsTool(tool: Step, to: string): Delegation {
    const { args, result } = uses.ofSpan(tool.span);
    return { from: tool.agent, to, text: messageIn(args), context: 'isolated', reply: result };
  }

  /** No span says what was passed on, so the receiver's own prompt has to. */
  function byPrompt(from: string, receiver: Step): Delegation {
    const prompt = textsOf((firstTurns.get(receiver) ?? receiver).exchange.input, 'user');
    const edge = { from, to: receiver.agent };
    if (prompt.length === 0) return { ...edge, text: null, context: null };
    if (request !== null && prompt.includes(request)) return { ...edge, text: '', context: 'shared' };
    return { ...edge, text: prompt.join('\n'), context: null };
  }

  function receive(step: Step): void {
    const { agent, tool, owner, span } = step;
    if (awaited.delete(agentKey(agent))) return;
    const graphParent = graphNodes.get(textAttribute(span, 'graph.node.parent_id'));
    if (tool) {
      delegations.set(toolsWithAgent.has(tool) ? step : tool, callAsTool(tool, agent));
      toolsWithAgent.add(tool);
    } else if (graphParent !== undefined && graphParent !== agent && graphParent !== owner?.agent) {
      delegations.set(step, byPrompt(graphParent, step));
    } else if (owner && agentKey(owner.agent) !== agentKey(agent)) {
      const reply = textsOf((lastTurns.get(step) ?? step).exchange.output, 'agent').join('\n') || null;
      delegations.set(step, { ...byPrompt(owner.agent, step), reply });
    }
  }

  function send(step: Step): void {
    const target = transferTarget(step);
    if (target) {
      const from = textAttribute(step.span, 'gen_ai.handoff.from_agent') ?? step.agent;
      awaited.add(agentKey(target));
      delegations.set(step, { from, to: names.get(agentKey(target)) ?? target, text: '', context: 'shared' });
    } else if (textAttribute(step.span, 'gen_ai.tool.type') === 'AgentTool') {
      delegations.set(step, callAsTool(step, uses.ofSpan(step.span).tool));
    }
  }

  for (const step of steps) {
    if (step.role === 'agent') receive(step);
    else if (step.role !== 'model') send(step);
  }
  return delegations;
}
