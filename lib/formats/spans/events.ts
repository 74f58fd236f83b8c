import { type ChatMessage, textsOf } from '@/lib/formats/chat/messages';
import { sumTokens } from '@/lib/formats/tokens';
import type { RunEventInput, Tokens } from '@/lib/model/events';
import type { Finding } from '@/lib/model/run';
import type { Call, Calls } from './calls';
import type { Delegation, Delegations } from './handoffs';
import type { Opening } from './opening';
import { isTurn, type Moment, momentsOf, type SpanStep } from './steps';
import { threadsOf } from './threads';
import { countedCalls } from './tokens';
import { answerIn, type Turn, UserTurns } from './user';

/** What has been worked out of a conversation's spans. */
export interface SpanAnalysis {
  steps: readonly SpanStep[];
  openings: ReadonlyMap<string, Opening>;
  calls: Calls;
  delegations: Delegations;
}

/** The agent whose own act it is. */
function actorOf(event: RunEventInput): string | null {
  if (event.type === 'handoff') return event.from;
  return event.type === 'message' && event.role !== 'agent' ? null : (event.agent ?? null);
}

/** Turns steps into events. Times count from `began`, in microseconds. */
export function eventsOf(
  analysis: SpanAnalysis,
  began: number,
): { events: RunEventInput[]; findings: Finding[] } {
  const { steps, openings, calls, delegations } = analysis;
  const threads = threadsOf(analysis);
  const events: RunEventInput[] = [];
  const user = new UserTurns();
  const instructed = new Map<string, Set<string>>();
  const withTurns = new Set(steps.filter(isTurn).map(({ owner }) => owner));
  const told = new Set<SpanStep>();
  const tracesWithReply = new Set<string>();
  /** By agent: reasoning that came with calls alone, and so goes on the first of those. */
  const reasoning = new Map<string, string>();
  const counted = countedCalls(steps);
  /** By agent: tokens that its next event will bear. */
  const spent = new Map<string | null, Tokens>();
  const findings = new Map<string, Finding>();
  let latest = 0;
  /** Words that may be the user's have come since the last that are. */
  let mayHaveSpoken = false;
  /** When the threads that have been told ended. One that ran beside them has no place on their clock. */
  let toldUntil = 0;
  let isAfresh = false;

  /** About the next event. Each message is given once. */
  function addFinding(code: string, message: string): void {
    if (!findings.has(message)) findings.set(message, { code, message, seq: events.length });
  }

  function emit(at: number | null, event: RunEventInput): void {
    const seconds = at === null ? null : (at - began) / 1e6;
    latest = Math.max(latest, seconds ?? 0);
    const time = seconds === null || (toldUntil > 0 && seconds < toldUntil) ? null : latest;
    const tokens = spent.get(actorOf(event));
    spent.delete(actorOf(event));
    events.push({ ...event, time, ...(tokens && { tokens }) });
  }

  function act(at: number | null, agent: string, event: RunEventInput): void {
    emit(at, reasoning.has(agent) ? { ...event, reasoning: reasoning.get(agent) } : event);
    reasoning.delete(agent);
  }

  const message = (
    agent: string,
    { role, text, images }: ChatMessage,
  ): RunEventInput & { type: 'message' } => ({
    type: 'message',
    role: role === 'user' ? role : 'agent',
    agent,
    text,
    ...(images.length > 0 && { images }),
  });

  function hear(step: SpanStep): void {
    const { agent, operation } = step;
    const known = instructed.get(agent) ?? new Set();
    instructed.set(agent, known);
    for (const text of textsOf(operation.input, 'system')) {
      if (!known.has(text)) emit(operation.start, { type: 'message', role: 'system', agent, text });
      known.add(text);
    }
    for (const turn of user.within(step, !tracesWithReply.has(operation.traceId))) speak(step, turn);
  }

  function speak(
    { agent, operation }: SpanStep,
    { said, isSure, isUnattributed }: Turn,
    isAnswer = false,
  ): void {
    const event = { ...message(agent, said), ...(isAfresh && { afresh: true }) };
    isAfresh = false;
    // What comes with the first request approves only what it says.
    mayHaveSpoken = !isSure && !(isUnattributed && tracesWithReply.size === 0);
    if (isSure) return emit(operation.start, isAnswer ? { ...event, kind: 'answer' } : event);
    addFinding(
      'speaker_unknown',
      `${agent} was given words in the user's role that the program may have written. They do not count as the user's.`,
    );
    emit(operation.start, { ...event, role: 'system', ...(isUnattributed && { kind: 'unattributed' }) });
  }

  function delegate(at: number | null, id: string | null, key: Call | SpanStep): boolean {
    const delegation = delegations.get(key);
    if (!delegation) return false;
    for (const [sender, other] of delegation.joined ?? []) hand(at, `${sender}>${id}`, other);
    hand(at, id, delegation);
    return true;
  }

  function hand(at: number | null, id: string | null, delegation: Delegation): void {
    const { from, to, text, context, prompt, isReturn, isInferred, isShown } = delegation;
    if (isInferred)
      addFinding(
        'sender_inferred',
        `Several agents ended before ${to} began, and nothing shows that it got work from ${from}.`,
      );
    const assumed = context === 'shared' && !isShown && { context_assumed: true };
    if (isReturn) emit(at, { type: 'handoff', kind: 'return', from, to, text });
    else
      act(at, from, { type: 'handoff', id, from, to, text, context, ...assumed, ...(prompt && { prompt }) });
    if (!isReturn) user.noteHandoff(delegation);
  }

  function report(at: number | null, key: Call | SpanStep | undefined): void {
    const { from, to, reply: text } = (key && delegations.get(key)) ?? {};
    if (from !== undefined && to !== undefined && text !== undefined)
      emit(at, { type: 'handoff', kind: 'return', from: to, to: from, text });
  }

  function invoke(at: number | null, id: string | null, call: Call): void {
    if (delegate(at, id, call) || call.isResumed) return;
    const { agent, tool, args, result, succeeded, gate, may_have_asked } = call;
    act(at, agent, {
      type: 'call',
      agent,
      tool,
      args,
      result,
      succeeded,
      gate,
      ...((may_have_asked || mayHaveSpoken) && { may_have_asked: true }),
    });
    user.noteResult(result);
    const text = answerIn(call);
    if (text) emit(at, { type: 'message', role: 'user', kind: 'answer', agent, text });
  }

  function reply(turn: SpanStep, at: number | null): void {
    const { agent, operation } = turn;
    const { messages, calls: unspanned } = calls.replies.get(turn) ?? {};
    if (!messages || !unspanned || told.has(turn)) return;
    told.add(turn);
    tracesWithReply.add(operation.traceId);
    const spoken = messages.filter(({ role }) => role === 'agent');
    let next = 0;
    const makeCalls = (isDue: (call: Call) => boolean): void => {
      for (let call; (call = unspanned[next]) && isDue(call); next++) {
        invoke(at, null, call);
        report(at, call);
      }
    };
    for (const said of spoken) {
      if (said.reasoning)
        reasoning.set(agent, [reasoning.get(agent), said.reasoning].filter(Boolean).join('\n'));
      if (said.text || said.images.length > 0) act(at, agent, message(agent, said));
      if (said.text) user.noteReply(said.text);
      // An agent's own span has all of its turns.
      if (turn.role === 'agent')
        makeCalls((call) => said.requests.some(({ id, name }) => id === call.id && name === call.tool));
    }
    if (reasoning.has(agent) && spoken.every(({ requests }) => requests.length === 0))
      act(at, agent, { type: 'message', role: 'agent', agent, text: '' });
    makeCalls(() => true);
  }

  function begin(opening: Opening): void {
    const { step, isAnswer } = opening;
    const isFirst = events.length === 0;
    // Another agent's reply began this trace.
    if (delegations.has(step) && !isAnswer) return;
    const at = isFirst ? { ...step, operation: { ...step.operation, start: began } } : step;
    isAfresh = threads.afresh.has(step.operation.traceId);
    if (isAfresh) toldUntil = latest;
    // A program's next step has none of the history either, and is seldom a single line.
    const mayBeStep = isAfresh && !opening.hasEntry;
    for (const turn of user.opening(opening, isFirst || isAfresh)) {
      const { said } = turn;
      const isInDoubt = mayBeStep && said.role === 'user' && said.text.trim().includes('\n');
      speak(at, isInDoubt ? { said, isSure: false, isUnattributed: true } : turn, isAnswer);
    }
    // Whatever began this trace is not recorded, and may have been the user's yes.
    if (opening.messages.length === 0) mayHaveSpoken = true;
  }

  function open(step: SpanStep): void {
    const { role, turn, operation } = step;
    const opening = openings.get(operation.traceId);
    if (opening?.step === step) begin(opening);
    // ADK runs a model's calls inside the model's span, so the reply came before them.
    if (turn && role !== 'model') reply(turn, operation.start);
    delegate(operation.start, operation.spanId, step);
    if (isTurn(step) || (role === 'agent' && !withTurns.has(step))) hear(step);
    if (operation.tokens && counted.has(step))
      spent.set(step.agent, sumTokens(spent.get(step.agent), operation.tokens));
    const call = calls.ofSpan.get(step);
    if (call && (role === 'tool' || delegations.has(call))) invoke(operation.start, operation.spanId, call);
  }

  function close(step: SpanStep): void {
    const { end } = step.operation;
    reply(step, end);
    report(end, step);
    report(end, calls.ofSpan.get(step));
  }

  // Told in turn, threads that overlap cannot have one's limit or approval fall into the other.
  const threadOf = ({ step }: Moment): number => threads.numbers.get(step.operation.traceId) ?? 0;
  for (const { edge, step } of momentsOf(steps).sort((a, b) => threadOf(a) - threadOf(b)))
    (edge === 'open' ? open : close)(step);
  for (const [agent, tokens] of spent) {
    const last = events.findLast((event) => actorOf(event) === agent);
    if (last) last.tokens = sumTokens(last.tokens, tokens);
  }
  return { events, findings: [...findings.values()] };
}
