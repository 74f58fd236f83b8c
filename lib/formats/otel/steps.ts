import { groupBy } from '@/lib/text/order';
import { type Exchange, exchangeOf } from './messages';
import { agentKey, statedAgent, toolName } from './roles';
import type { Span } from './span';
import { CLOCK_TOLERANCE, type SpanNode } from './tree';

export const UNNAMED_AGENT = 'agent';

/** A span that has a role, placed among the others that have one. */
export interface Step extends Pick<SpanNode, 'span' | 'start'> {
  role: NonNullable<SpanNode['role']>;
  parent: Step | null;
  /** Differs from `parent` where time placed it elsewhere. */
  recordedParent: Step | null;
  /** Who acts in it. */
  agent: string;
  /** The nearest agent span above it. */
  owner: Step | null;
  /** The nearest tool span above it, and the outermost model span, with no agent span in between. */
  tool: Step | null;
  turn: Step | null;
  exchange: Exchange;
}

export interface Moment {
  edge: 'open' | 'close';
  step: Step;
}

/** The steps that may still be going on. They are kept apart, so that a deep chain of agents is not searched for tools. */
interface Running {
  tools: Step[];
  agents: Step[];
}

function contains({ span: outer }: Step, inner: Span): boolean {
  return (outer.start ?? Infinity) <= (inner.start ?? 0) && (inner.end ?? Infinity) <= (outer.end ?? 0);
}

const ownerBelow = (step: Step | null): Step | null =>
  step?.role === 'agent' ? step : (step?.owner ?? null);

/** Where the recorded parent misleads or is lost, time shows which running span this one belongs to. */
function adoptiveParent(
  { span, role, isDetached }: SpanNode,
  parent: Step | null,
  { tools: runningTools, agents }: Running,
): Step | undefined {
  const name = statedAgent(span);
  const hasName = (step: Step): boolean => name !== null && agentKey(step.agent) === agentKey(name);
  if (role === 'agent' && parent?.role !== 'tool') {
    const isSiblingsTool = (step: Step): boolean =>
      step.owner !== null && (step.owner.recordedParent === parent || (isDetached && !parent));
    const tools = runningTools.filter(
      (step) => isSiblingsTool(step) && !hasName(step) && contains(step, span),
    );
    // Of tools that run side by side, it is the one named after the agent, or else the first to end.
    const namesake = tools.findLast(
      (step) => name !== null && agentKey(toolName(step.span)).includes(agentKey(name)),
    );
    return namesake ?? tools.reverse().sort((a, b) => (a.span.end ?? 0) - (b.span.end ?? 0))[0];
  }
  if (parent || !isDetached) return undefined;
  return agents.findLast((step) => (name === null || hasName(step)) && contains(step, span));
}

export function stepsOf(nodes: readonly SpanNode[], hasExactParents: boolean): Step[] {
  const steps: Step[] = [];
  const nearest = new Map<SpanNode | null, Step | null>();
  const running: Running = { tools: [], agents: [] };
  for (const node of nodes) {
    const { span, role, start } = node;
    const recorded = nearest.get(node.parent) ?? null;
    nearest.set(node, recorded);
    // Two layers, such as an MCP client and its server, may each record one call.
    const isRepeat =
      role === 'tool' && recorded?.role === 'tool' && toolName(recorded.span) === toolName(span);
    if (role === null || isRepeat) continue;

    for (const open of [running.tools, running.agents])
      while (open.length > 0 && (open.at(-1)?.span.end ?? 0) < start) open.pop();
    const parent =
      hasExactParents && !node.isDetached ? recorded : (adoptiveParent(node, recorded, running) ?? recorded);
    const owner = ownerBelow(parent);
    const inner = parent?.role === 'agent' ? null : parent;
    const agent =
      role === 'agent'
        ? (statedAgent(span) ?? span.name)
        : (owner?.agent ?? statedAgent(span) ?? parent?.agent);
    const step: Step = {
      span,
      role,
      start,
      parent,
      recordedParent: recorded,
      agent: agent || UNNAMED_AGENT,
      owner,
      tool: inner?.role === 'tool' ? inner : (inner?.tool ?? null),
      turn: inner?.turn ?? (inner?.role === 'model' ? inner : null),
      exchange: role === 'model' || role === 'agent' ? exchangeOf(span) : { input: [], output: [] },
    };
    steps.push(step);
    nearest.set(node, step);
    if (span.start === null || span.end === null) continue;
    if (role === 'tool') running.tools.push(step);
    if (role === 'agent') running.agents.push(step);
  }
  return steps;
}

/** Every step's opening and closing, in order of time. A step closes only after all that is inside it. */
export function momentsOf(steps: readonly Step[]): Moment[] {
  const closes = new Map<Step | null, number>();
  for (const step of steps.toReversed()) {
    // Closing early keeps a step ahead of a successor whose start was cut to the millisecond.
    const close = Math.max(step.start, (step.span.end ?? 0) - CLOCK_TOLERANCE, closes.get(step) ?? 0);
    closes.set(step, close).set(step.parent, Math.max(close, closes.get(step.parent) ?? 0));
  }

  const children = groupBy(steps, ({ parent }) => parent);
  const moments: Moment[] = [];
  const stack: Moment[] = [];
  const visit = (parent: Step | null): void => {
    for (const step of children.get(parent)?.toReversed() ?? [])
      stack.push({ edge: 'close', step }, { edge: 'open', step });
  };
  visit(null);
  for (let moment = stack.pop(); moment; moment = stack.pop()) {
    moments.push(moment);
    if (moment.edge === 'open') visit(moment.step);
  }
  const timeOf = ({ edge, step }: Moment): number => (edge === 'open' ? step.start : (closes.get(step) ?? 0));
  return moments.sort((a, b) => timeOf(a) - timeOf(b));
}
