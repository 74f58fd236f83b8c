import type { RunEventInput } from '@/lib/model/events';
import { type Delegation, delegationsIn } from './delegations';
import { type ChatMessage, textsOf } from './messages';
import type { Opening } from './opening';
import { momentsOf, type Step } from './steps';
import { toolUsesIn } from './tools';

/** Turns steps into events. Times count from `began`, in microseconds. */
export function eventsOf(steps: readonly Step[], opening: Opening, began: number): RunEventInput[] {
  const uses = toolUsesIn(steps);
  const delegations = delegationsIn(steps, uses, opening.request);
  const events: RunEventInput[] = [];
  const instructed = new Set<string>();
  /** Every model span resends the history, so an answer and what follows it count only once. */
  const known = new Set<string>();
  /** The agents that talk with the user: the lead, and those that were handed its conversation. */
  const facingUser = new Set([opening.lead]);
  /** By turn: the reply that is still to be told. One model call may have a span from each layer. */
  const replies = new Map<Step, ChatMessage[]>();
  const withTurns = new Set(steps.filter(({ role }) => role === 'model').map(({ owner }) => owner));
  let hasReplied = false;
  let latest = 0;

  function emit(at: number | null, event: RunEventInput): void {
    if (at !== null) latest = Math.max(latest, (at - began) / 1e6);
    events.push({ ...event, time: at === null ? null : latest });
  }

  function hear({ agent, exchange, span, owner }: Step): void {
    for (const text of textsOf(exchange.input, 'system')) {
      const key = JSON.stringify([agent, text]);
      if (!instructed.has(key)) emit(span.start, { type: 'message', role: 'system', agent, text });
      instructed.add(key);
    }
    // A further word from the user follows an answer, not a call.
    const [answer, next] = exchange.input.slice(-2);
    const followsAnswer = answer?.role === 'agent' && answer.requests.length === 0 && next?.role === 'user';
    const isUsers = hasReplied && facingUser.has(agent) && !owner?.tool && followsAnswer;
    if (isUsers && next.text && !known.has(answer.text + next.text))
      emit(span.start, { type: 'message', role: 'user', agent, text: next.text });
    if (followsAnswer) known.add(answer.text + next.text);
  }

  function reply(turn: Step, at: number | null): void {
    const { agent } = turn;
    for (const { role, text, requests } of replies.get(turn) ?? []) {
      hasReplied = true;
      if (role === 'agent' && text) emit(at, { type: 'message', role, agent, text });
      for (const use of requests.map((request) => uses.ofRequest(request))) {
        if (use) emit(at, { type: 'call', agent, ...use });
      }
    }
    replies.set(turn, []);
  }

  function delegate({ span }: Step, { from, to, text, context }: Delegation): void {
    emit(span.start, { type: 'handoff', id: span.spanId, from, to, text, context });
    if (context === 'shared' && facingUser.has(from)) facingUser.add(to);
  }

  function open(step: Step): void {
    const { role, span, agent, tool, turn, exchange } = step;
    // ADK runs a model's calls inside the model's span, so the reply came before them.
    if (turn && role !== 'model') reply(turn, span.start);
    const delegation = delegations.get(step);
    if (delegation) delegate(step, delegation);

    // A model that a tool consults is the tool's business, and an agent's span repeats its model spans.
    if (role === 'model' ? !tool : role === 'agent' && !withTurns.has(step)) {
      const whole = role === 'model' ? (turn ?? step) : step;
      hear(step);
      if (!replies.has(whole) && exchange.output.length > 0) replies.set(whole, exchange.output);
    }
    if (role === 'tool' && !delegation && !uses.isResumed(span))
      emit(span.start, { type: 'call', agent, ...uses.ofSpan(span) });
  }

  function close(step: Step): void {
    reply(step, step.span.end);
    const { from, to, reply: text } = delegations.get(step) ?? {};
    if (from !== undefined && to !== undefined && text !== undefined)
      emit(step.span.end, { type: 'handoff', kind: 'return', from: to, to: from, text });
  }

  for (const { role, text } of opening.messages)
    events.push({
      type: 'message',
      time: 0,
      role: role === 'user' ? role : 'agent',
      agent: opening.lead,
      text,
    });
  for (const { edge, step } of momentsOf(steps)) (edge === 'open' ? open : close)(step);
  return events;
}
