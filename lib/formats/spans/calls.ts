import type { ChatMessage, ToolAnswer, ToolRequest } from '@/lib/formats/chat/messages';
import { resultOf } from '@/lib/formats/chat/results';
import { canonicalJson, isRecord } from '@/lib/text/json';
import { transferIn } from './interpret';
import type { ToolCall } from './operation';
import { isTurn, type SpanStep } from './steps';

/** One call, as all the spans and messages that mention it tell it. */
export interface Call extends ToolCall {
  agent: string;
  /** A later span takes it up again. The two are one call, which stands where it ended. */
  isResumed?: boolean;
}

export interface Calls {
  /** By the span of a tool or a handoff. */
  ofSpan: Map<SpanStep, Call>;
  /** By a model's outermost span, or that of an agent without any: what it said, and those of its calls that have no span. */
  replies: Map<SpanStep, { messages: ChatMessage[]; calls: Call[] }>;
}

interface Asked extends ToolRequest {
  turn: SpanStep;
  answer?: ToolAnswer;
  hasSpan?: boolean;
}

/** How far back a span or an answer looks for its request, which keeps the search linear. */
const MOST_OPEN_REQUESTS = 500;

const sameArgs = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);

/** The requests of the models, to which spans and answers are matched in order, since ids may be reused or missing. */
class Requests {
  readonly byTurn = new Map<SpanStep, Asked[]>();
  private readonly recent: Asked[] = [];

  add(turn: SpanStep, messages: readonly ChatMessage[]): void {
    const asked = messages.flatMap(({ requests }) => requests.map((request) => ({ ...request, turn })));
    this.byTurn.set(turn, asked);
    this.recent.splice(0, this.recent.length - MOST_OPEN_REQUESTS);
    for (const one of asked) this.recent.push(one);
  }

  /** Only what follows a prompt's last request is new. */
  hear({ agent }: SpanStep, messages: readonly ChatMessage[]): void {
    const news = messages.slice(messages.findLastIndex(({ requests }) => requests.length > 0) + 1);
    for (const answer of news.flatMap(({ answers }) => answers)) {
      const byId = answer.id === null ? undefined : this.recent.findLast(({ id }) => id === answer.id);
      const latest = this.recent.findLast(({ turn }) => turn.agent === agent)?.turn;
      const asked =
        byId ??
        this.recent.find(
          (one) =>
            one.turn === latest &&
            !one.answer &&
            (answer.id === null || one.id === null) &&
            (answer.name ?? one.name) === one.name,
        );
      if (asked) asked.answer ??= answer;
    }
  }

  /** An agent that its caller's model asked for by name is that call, though no tool's span lies between them. */
  claimAgent({ agent, owner }: SpanStep): void {
    const asked = this.recent.findLast(
      ({ name, turn, hasSpan }) => name === agent && turn.owner === owner && !hasSpan,
    );
    if (asked) asked.hasSpan = true;
  }

  /** Finds the request that a span carries out. */
  claim({ role, owner, agent }: SpanStep, { id, tool, args }: ToolCall): Asked | undefined {
    const open = this.recent.filter(({ hasSpan }) => !hasSpan);
    const named = open.filter((one) => one.name === tool);
    const lastTurn = this.recent.findLast(({ turn }) => !owner || turn.agent === agent)?.turn;
    const latest = open.filter(({ turn }) => turn === lastTurn);
    const asked =
      role === 'handoff'
        ? (latest.find(({ name }) => name.startsWith('transfer_to_')) ??
          (latest.length === 1 ? latest[0] : undefined))
        : (latest.find((one) => id !== null && one.id === id && one.name === tool) ??
          open.findLast((one) => id !== null && one.id === id) ??
          named.findLast((one) => sameArgs(one.args, args) && (!owner || one.turn.agent === agent)) ??
          latest.find(({ name }) => name === tool));
    if (asked) asked.hasSpan = true;
    return asked;
  }
}

/** Fills a span's gaps from the model's request and from what the model was then told. */
function completed(call: Call, asked: Asked | undefined): Call {
  const { answer, args } = asked ?? {};
  // LangChain records a lone argument without its name.
  const isPartial = call.args === null || (!isRecord(call.args) && isRecord(args));
  const told = call.waits ? undefined : answer;
  const succeeded =
    told?.succeeded === false
      ? false
      : call.result === null && told
        ? call.succeeded !== false && told.succeeded && resultOf(told.text, call.tool).succeeded
        : call.succeeded;
  const whole = {
    ...call,
    args: isPartial ? (args ?? call.args) : call.args,
    result: call.result ?? told?.text ?? null,
    succeeded: call.hidesFailure && succeeded ? null : succeeded,
  };
  return { ...whole, transfer: transferIn(whole) };
}

/** A call without a span was attempted. What the model was told can show that it failed, but not that it ran. */
function unspanned({ id, name, args, answer, turn }: Asked): Call {
  const call = {
    id,
    tool: name,
    args,
    result: answer?.text ?? null,
    succeeded: answer?.succeeded === false ? false : null,
  };
  return { ...call, agent: turn.agent, transfer: transferIn(call) };
}

export function callsIn(steps: readonly SpanStep[]): Calls {
  const requests = new Requests();
  const said = new Map<SpanStep, ChatMessage[]>();
  const spans = new Map<SpanStep, { call: Call; asked: Asked | undefined }>();
  const firstTurns = new Map(
    steps
      .filter(isTurn)
      .map((step) => [step.owner, step] as const)
      .reverse(),
  );
  /** The agents whose first prompt ends with a tool's answer. */
  const resuming = new Set(
    [...firstTurns]
      .filter(([, { operation }]) => operation.input.at(-1)?.role === 'tool')
      .map(([owner]) => owner),
  );
  const prompted = new Set<SpanStep | null>();
  const lastByTool = new Map<string, SpanStep[]>();

  /** The span of the same call, which paused. */
  function pausedAs(
    { operation: { traceId } }: SpanStep,
    { id, tool, args }: ToolCall,
  ): SpanStep | undefined {
    return lastByTool.get(tool)?.findLast((step) => {
      const call = spans.get(step)?.call;
      if (!call || call.isResumed) return false;
      if (id !== null && call.id !== null)
        return call.id === id && (call.waits || step.operation.traceId !== traceId);
      return call.waits && (args === null || call.args === null || sameArgs(call.args, args));
    });
  }

  function run(step: SpanStep, own: ToolCall): void {
    let asked = requests.claim(step, own);
    const call: Call = {
      ...own,
      agent: step.owner || step.operation.agent ? step.agent : (asked?.turn.agent ?? step.agent),
    };
    const pause = asked ? undefined : pausedAs(step, own);
    const earlier = pause && spans.get(pause);
    if (earlier) {
      earlier.call.isResumed = true;
      asked = earlier.asked;
      // ADK's button has no span, but only the user's yes lets the call run again.
      if (earlier.call.gate) call.gate ??= { ...earlier.call.gate, consent: 'user' };
    }
    // A call that outlives the trace or the agent's span in which a model asked for it has waited, and a person may have let it go on.
    const isFromBefore = asked
      ? asked.turn.operation.traceId !== step.operation.traceId ||
        (asked.turn.owner !== step.owner && asked.turn.owner?.agent === step.owner?.agent)
      : resuming.has(step.owner)
        ? step.start <= (firstTurns.get(step.owner)?.start ?? 0)
        : !prompted.has(step.owner) && own.followsModel;
    if (!call.gate && (earlier || isFromBefore)) call.may_have_asked = true;
    spans.set(step, { call, asked });
    lastByTool.set(own.tool, [...(lastByTool.get(own.tool) ?? []).slice(-MOST_OPEN_REQUESTS), step]);
  }

  // A tool may start within the same millisecond as the model's span.
  const isAsking = (step: SpanStep): number => Number(step.role === 'agent' || step.role === 'model');
  for (const step of steps.toSorted((a, b) => a.start - b.start || isAsking(b) - isAsking(a))) {
    const { input, output, call } = step.operation;
    if (call) run(step, call);
    if (step.role === 'agent' && step.parent?.role === 'agent') requests.claimAgent(step);
    // An agent's span repeats its model spans, and one model call may have a span from each layer.
    if (!(isTurn(step) || (step.role === 'agent' && !firstTurns.has(step)))) continue;
    const turn = step.role === 'model' ? (step.turn ?? step) : step;
    if (step.role === 'model') prompted.add(step.owner);
    if (turn === step) requests.hear(step, input);
    if (said.has(turn) || output.length === 0) continue;
    said.set(turn, output);
    requests.add(turn, output);
    for (const message of output)
      if (message.answers.length > 0) requests.hear(step, [{ ...message, requests: [] }]);
  }

  const reply = (turn: SpanStep, messages: ChatMessage[]): { messages: ChatMessage[]; calls: Call[] } => ({
    messages,
    calls: (requests.byTurn.get(turn) ?? []).filter(({ hasSpan }) => !hasSpan).map(unspanned),
  });
  return {
    ofSpan: new Map([...spans].map(([step, { call, asked }]) => [step, completed(call, asked)])),
    replies: new Map([...said].map(([turn, messages]) => [turn, reply(turn, messages)])),
  };
}
