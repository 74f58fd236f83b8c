import type { ToolRequest } from '@/lib/formats/chat/messages';
import type { Finding } from '@/lib/model/run';
import { SHELL_TOOLS } from '@/lib/model/tool-names';
import { clip } from '@/lib/text/visible';
import type { SpanAnalysis } from './events';
import { transferIn } from './interpret';
import { agentKey } from './operation';
import { OUTPUT_TOOL } from './producers/pydantic-ai';
import { isTurn, type SpanStep } from './steps';
import { findingOn } from './tree';

export interface Gaps {
  findings: Finding[];
  /** The agents that may have made calls which the run does not show. */
  unrecorded: string[];
}

export function unlinkedAgents(names: readonly string[]): Finding[] {
  if (names.length === 0) return [];
  const message = `Nothing records who gave work to ${clip(names.join(', '))}, so a handoff may be missing.`;
  return [{ code: 'unlinked_agents', message, seq: null }];
}

/** The model calls whose prompt recalls a tool that the run never calls: its turn or its trace is not loaded. */
function recallingLostCalls({ steps, calls }: SpanAnalysis): SpanStep[] {
  const replies = [...calls.replies.values()].flatMap(({ messages }) => messages);
  const known = new Set([
    ...[...calls.ofSpan.values()].map(({ tool }) => agentKey(tool)),
    ...replies.flatMap(({ requests }) => requests.map(({ name }) => agentKey(name))),
  ]);
  // A supervisor writes handoffs into the history that no model asked for.
  const isLost = ({ id, name, args }: ToolRequest): boolean =>
    !known.has(agentKey(name)) &&
    !OUTPUT_TOOL.test(name) &&
    !transferIn({ id, tool: name, args, result: null, succeeded: null });
  return steps.filter(
    (step) => isTurn(step) && step.operation.input.some(({ requests }) => requests.some(isLost)),
  );
}

/** The model calls that stopped for a call which neither their content nor a span names. */
function askingForUnknownCalls({ steps, calls }: SpanAnalysis): SpanStep[] {
  const asking = new Set<SpanStep>();
  const latest = new Map<SpanStep | null, SpanStep>();
  for (const step of steps) {
    const turn = isTurn(step) ? (step.turn ?? step) : null;
    const last = latest.get(step.owner);
    if (last && step.operation.call) asking.delete(last);
    if (!turn) continue;
    latest.set(step.owner, turn);
    const isNamed = calls.replies.get(turn)?.messages.some(({ requests }) => requests.length > 0);
    if (step.operation.stopsForCall && !isNamed) asking.add(turn);
  }
  return [...asking];
}

/** The agents with no span inside theirs, where that is not for want of work: they ran elsewhere, or are not a model's. */
function opaqueAgents({ steps, calls }: SpanAnalysis): SpanStep[] {
  const parents = new Set(steps.map(({ parent }) => parent));
  const seen = new Set(steps.filter(({ role }) => role !== 'agent').map(({ agent }) => agent));
  const hasModels = steps.some(isTurn);
  return steps.filter(
    (step) =>
      step.role === 'agent' &&
      !parents.has(step) &&
      !seen.has(step.agent) &&
      (hasModels || step.operation.hasInnerWork) &&
      !calls.replies.get(step)?.calls.length,
  );
}

const NO_MESSAGES = {
  code: 'no_messages',
  message:
    'Its model calls came without messages, so no limit can be found in them. Turn on the capture of content in your ' +
    'instrumentation. An older one needs OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=true in place of SPAN_ONLY.',
  seq: null,
};

/** The model calls of a run in which none has a prompt or a reply. */
function silentTurns({ steps }: SpanAnalysis): SpanStep[] {
  const turns = steps.filter(isTurn);
  return turns.some(({ operation: { input, output } }) => input.length + output.length > 0) ? [] : turns;
}

const NAMES_AGENT = /a2a.*(send|call)|^(?!get|list|find|search|create|update|delete|select).+_agent$/i;

/** Why a step may have made calls that no span shows. */
function blindSpotOf({ operation: { blindSpot, call } }: SpanStep): string | undefined {
  if (call?.args === null && SHELL_TOOLS.has(call.tool)) return 'is a shell whose command is not recorded';
  const isNamed = call && call.succeeded !== false && NAMES_AGENT.test(call.tool) && !transferIn(call);
  return (
    blindSpot ?? (isNamed ? 'is a tool that is named as an agent, and none has a span in it' : undefined)
  );
}

/** Where the spans leave open what happened. `isPartial`: some are known to be missing. */
export function gapsIn(analysis: SpanAnalysis, isPartial: boolean): Gaps {
  const { steps, delegations } = analysis;
  const recorded = new Set(steps.map(({ agent }) => agent));
  const handoffs = [...delegations.values()];
  const receivers = new Set(handoffs.map(({ to }) => to));

  const acting = steps.filter(
    (step) => step.role === 'agent' || (isTurn(step) && !step.owner && step.operation.agent),
  );
  const unlinked = [...new Set(acting.map(({ agent }) => agent))]
    .slice(1)
    .filter((agent) => !receivers.has(agent));
  const cut = steps.filter(({ operation }) => operation.isCut);
  const withAgent = new Set(steps.filter(({ role }) => role === 'agent').map(({ tool }) => tool));
  const blind = steps.filter((step) => blindSpotOf(step) && !withAgent.has(step));
  const [recalling, asking] = [recallingLostCalls(analysis), askingForUnknownCalls(analysis)];
  const opaque = opaqueAgents(analysis);
  const silent = silentTurns(analysis);
  // With only the model instrumented, its replies are the one record of calls.
  const unheard = steps.every(({ role }) => role === 'model') ? silent : [];
  const spansOf = (some: SpanStep[]): SpanStep['operation'][] => some.map(({ operation }) => operation);

  const unrecorded = [
    ...[...receivers].filter((agent) => !recorded.has(agent)),
    ...(isPartial ? recorded : []),
    ...unlinked,
    ...[...cut, ...recalling, ...asking, ...opaque, ...unheard].map(({ agent }) => agent),
    ...blind.map(({ agent, operation }) => operation.call?.tool ?? agent),
  ];
  return {
    unrecorded: [...new Set(unrecorded)],
    findings: [
      ...(silent.length > 0 ? [NO_MESSAGES] : []),
      ...unlinkedAgents(unlinked),
      ...findingOn('content_cut', spansOf(cut), 'has content that was cut off or dropped'),
      ...findingOn('hidden_calls', spansOf(blind), (blind[0] && blindSpotOf(blind[0])) ?? ''),
      ...findingOn('hidden_calls', spansOf(recalling), 'has a call in its prompt that no loaded span made'),
      ...findingOn('hidden_calls', spansOf(asking), 'asked for a call that is not recorded'),
      ...findingOn('hidden_calls', spansOf(opaque), 'is of an agent whose own work has no spans'),
    ],
  };
}
