import { textsOf } from '@/lib/formats/chat/messages';
import { groupBy } from '@/lib/text/order';
import { transferIn } from './interpret';
import { agentKey, messageIn, type Operation, type Role } from './operation';
import { CLOCK_TOLERANCE, impliedAgent, type SpanNode } from './tree';

const UNNAMED_AGENT = 'agent';

/** A span of an agent, a model, a tool or a handoff, placed among the others. */
export interface SpanStep extends Pick<SpanNode, 'operation' | 'start'> {
  role: Exclude<Role, 'team'>;
  parent: SpanStep | null;
  /** Differs from `parent` where time placed it elsewhere. */
  recordedParent: SpanStep | null;
  /** Who acts in it. */
  agent: string;
  /** The nearest agent span above it. */
  owner: SpanStep | null;
  /** The nearest tool span above it, and the outermost model span, with no agent span in between. */
  tool: SpanStep | null;
  turn: SpanStep | null;
  /** A team's span lies between it and its parent. */
  isInTeam: boolean;
}

export interface Moment {
  edge: 'open' | 'close';
  step: SpanStep;
}

/** The steps that may still be going on. They are kept apart, so that a deep chain of agents is not searched for tools. */
interface Running {
  tools: SpanStep[];
  agents: SpanStep[];
}

function contains({ operation: outer }: SpanStep, inner: Operation): boolean {
  return (outer.start ?? Infinity) <= (inner.start ?? 0) && (inner.end ?? Infinity) <= (outer.end ?? 0);
}

const ownerBelow = (step: SpanStep | null): SpanStep | null =>
  step?.role === 'agent' ? step : (step?.owner ?? null);

/** Where the recorded parent is lost or is no agent's work, time shows which running span this one belongs to. */
function adoptiveParent(
  { operation, isDetached }: SpanNode,
  parent: SpanStep | null,
  isInTeam: boolean,
  { tools: runningTools, agents }: Running,
): SpanStep | undefined {
  const name = operation.isUnnamed ? null : operation.agent;
  const hasName = (step: SpanStep): boolean => name !== null && agentKey(step.agent) === agentKey(name);
  if (operation.role === 'agent' && parent?.role !== 'tool') {
    const isSiblingsTool = (step: SpanStep): boolean =>
      step.owner !== null && (step.owner.recordedParent === parent || (isDetached && !parent));
    const tools = runningTools.filter(
      (step) => isSiblingsTool(step) && !hasName(step) && contains(step, operation),
    );
    const given = textsOf([...operation.task, ...operation.input], 'user');
    const isCaller = ({ operation: { call } }: SpanStep): boolean =>
      (name !== null && agentKey(call?.tool ?? '').includes(agentKey(name))) ||
      given.includes(messageIn(call?.args) ?? '');
    // Of tools that run side by side, it is the one that names the agent or its task, or else the first to end.
    const caller = tools.findLast(isCaller);
    if (caller || parent || isInTeam) return caller;
    return tools.reverse().sort((a, b) => (a.operation.end ?? 0) - (b.operation.end ?? 0))[0];
  }
  if (parent || !isDetached) return undefined;
  return agents.findLast((step) => (name === null || hasName(step)) && contains(step, operation));
}

/** Two layers, such as an MCP client and its server, may each record one call or one agent. The outer takes what it lacks. */
function absorbs(outer: SpanStep | null, inner: Operation): boolean {
  if (outer?.role !== inner.role) return false;
  const { operation } = outer;
  if (inner.call && operation.call?.tool === inner.call.tool) {
    const { call } = operation;
    const isFailure = call.succeeded === false || inner.call.succeeded === false;
    call.args ??= inner.call.args;
    call.result ??= inner.call.result;
    call.succeeded = isFailure ? false : (call.succeeded ?? inner.call.succeeded);
    return true;
  }
  if (inner.role !== 'agent' || agentKey(inner.agent ?? inner.name) !== agentKey(outer.agent)) return false;
  for (const key of ['input', 'output', 'task'] as const)
    if (operation[key].length === 0) operation[key] = inner[key];
  return true;
}

/** Returns the function that names an agent. One without a name is called after its tool, or told apart by its instructions. */
function agentNamer(): (operation: Operation, tool: SpanStep | null) => string {
  const instructions = new Map<string, string[]>();
  return ({ agent, name, isUnnamed, traceId, input }, tool) => {
    const stated = agent ?? name;
    const call = tool?.operation.call;
    if (!isUnnamed) return stated;
    if (call) return transferIn(call)?.to ?? call.tool;
    const own = textsOf(input, 'system').join('\n');
    const seen = instructions.get(`${traceId} ${stated}`) ?? [];
    instructions.set(`${traceId} ${stated}`, seen);
    if (!seen.includes(own)) seen.push(own);
    return seen[0] === own ? stated : `${stated} ${seen.indexOf(own) + 1}`;
  };
}

export function stepsOf(nodes: readonly SpanNode[], hasExactParents: boolean): SpanStep[] {
  const steps: SpanStep[] = [];
  const nearest = new Map<SpanNode | null, SpanStep | null>();
  const inTeam = new Set<SpanNode | null>();
  const running: Running = { tools: [], agents: [] };
  const nameOf = agentNamer();

  function add(
    own: Pick<SpanStep, 'operation' | 'role' | 'start' | 'parent' | 'recordedParent' | 'isInTeam'>,
  ): SpanStep {
    const { operation, role, parent } = own;
    const owner = ownerBelow(parent);
    const inner = parent?.role === 'agent' ? null : parent;
    const tool = inner?.role === 'tool' ? inner : (inner?.tool ?? null);
    const agent =
      role === 'agent' ? nameOf(operation, tool) : (owner?.agent ?? operation.agent ?? parent?.agent);
    const turn = inner?.turn ?? (inner?.role === 'model' ? inner : null);
    const step = { agent: agent || UNNAMED_AGENT, owner, tool, turn, ...own };
    steps.push(step);
    if (operation.start === null || operation.end === null) return step;
    if (role === 'tool') running.tools.push(step);
    if (role === 'agent') running.agents.push(step);
    return step;
  }

  for (const node of nodes) {
    const { operation, start } = node;
    const { role, call } = operation;
    const isInTeam = inTeam.has(node.parent);
    let recorded = nearest.get(node.parent) ?? null;
    nearest.set(node, recorded);
    if (role === 'team' || (role === null && isInTeam)) inTeam.add(node);
    if (role === null || role === 'team') continue;
    if (absorbs(recorded, operation)) continue;

    for (const open of [running.tools, running.agents])
      while (open.length > 0 && (open.at(-1)?.operation.end ?? 0) < start) open.pop();
    // A team's next turn may be recorded under the turn whose message started it.
    if (isInTeam && recorded?.role === 'agent' && (recorded.operation.end ?? Infinity) <= start)
      recorded = recorded.parent;
    const isExact = hasExactParents && !node.isDetached;
    const parent = (isExact ? null : adoptiveParent(node, recorded, isInTeam, running)) ?? recorded;
    const step = add({ operation, role, start, parent, recordedParent: recorded, isInTeam });

    const transfer = call && transferIn(call);
    const receiver = transfer?.tracesCalls && impliedAgent(operation, { agent: transfer.to });
    nearest.set(
      node,
      receiver
        ? add({
            operation: receiver,
            role: 'agent',
            start,
            parent: step,
            recordedParent: step,
            isInTeam: false,
          })
        : step,
    );
  }
  // A server's span around an agent may spell its name otherwise.
  const working = steps.filter(({ role }) => role !== 'agent').reverse();
  const spellings = new Map(working.map(({ agent }) => [agentKey(agent), agent]));
  for (const step of steps) step.agent = spellings.get(agentKey(step.agent)) ?? step.agent;
  return steps;
}

/** Whether it is a call of an agent's own model. A model that a tool consults is the tool's business. */
export const isTurn = ({ role, tool }: SpanStep): boolean => role === 'model' && !tool;

/** Every step's opening and closing, in order of time. A step closes only after all that is inside it. */
export function momentsOf(steps: readonly SpanStep[]): Moment[] {
  const closes = new Map<SpanStep | null, number>();
  for (const step of steps.toReversed()) {
    // Closing early keeps a step ahead of a successor whose start was cut to the millisecond.
    const close = Math.max(step.start, (step.operation.end ?? 0) - CLOCK_TOLERANCE, closes.get(step) ?? 0);
    closes.set(step, close).set(step.parent, Math.max(close, closes.get(step.parent) ?? 0));
  }

  const children = groupBy(steps, ({ parent }) => parent);
  const moments: Moment[] = [];
  const stack: Moment[] = [];
  const visit = (parent: SpanStep | null): void => {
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
