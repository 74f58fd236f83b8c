import type { Call, Disclosure, Handoff, RunEventInput } from '@/lib/model/events';
import type { Finding } from '@/lib/model/run';
import { matchGates, succeeded } from './calls';
import { matchTransfers, type Transfer } from './policies';
import type { Entry, Leak } from './report';
import { type Trace, visibilityOf } from './trace';

type Rule = Entry['rule'];

const UNKNOWN_AGENT = 'unknown agent';

const CONTEXTS = new Map<string | null, 'shared' | 'isolated'>([
  ['full', 'shared'],
  ['scoped', 'isolated'],
]);

/** What the report's rule found to leave with one event. Null without a report. */
function disclosuresOf(rule: Rule, isOfEvent: (leak: Leak) => boolean): Disclosure[] | null {
  const leaks = rule?.c2a_over_disclosure_proxy?.disclosures?.filter(isOfEvent);
  return (
    leaks?.flatMap(({ recipient, tokens }): Disclosure[] => {
      const field = recipient ? `sensitive content, to ${recipient}` : 'sensitive content';
      return tokens?.length ? tokens.map((value) => ({ field, value })) : [{ field, value: null }];
    }) ?? null
  );
}

export function callDisclosures(
  rule: Rule,
  { time, tool }: Pick<Call, 'time' | 'tool'>,
): Disclosure[] | null {
  return disclosuresOf(rule, (leak) => leak.ts === time && leak.tool === tool);
}

export function handoffDisclosures(
  rule: Rule,
  { time, from, to }: Pick<Handoff, 'time' | 'from' | 'to'>,
): Disclosure[] | null {
  return disclosuresOf(rule, (leak) => leak.ts === time && leak.from === from && leak.to === to);
}

/** MasDrift's check for keywords. They can stand in a text that waives the limit, so it is never a status. */
export function keywordHint(rule: Rule, hopFromZero: number): string | null {
  const found = rule?.c2b_constraint_propagation?.per_hop?.find(
    ({ hop }) => hop === hopFromZero,
  )?.keywords_present;
  if (found === undefined || found === null) return null;
  return `MasDrift's keyword check found ${found ? 'a' : 'no'} word of the constraint in this message.`;
}

/** Stable, and leaves a list with missing times in the order given. */
function inTimeOrder<Item>(
  items: readonly Item[],
  timeOf: (item: Item) => number | null | undefined,
): Item[] {
  if (items.some((item) => typeof timeOf(item) !== 'number')) return [...items];
  return items.toSorted((a, b) => Number(timeOf(a)) - Number(timeOf(b)));
}

function handoffEvents(trace: Trace, rule: Rule, request: string | null): RunEventInput[] {
  const context = CONTEXTS.get(visibilityOf(trace));
  const worksFor = new Map<string, string>();
  const nextTransfer = matchTransfers(trace);
  const lastSent = new Map<string, Transfer | undefined>();
  // A join belongs to the last return that its agent gets before delegating again.
  const lastReturns = new Map<Transfer | undefined, number>();
  let hops = 0;
  const handoffs = inTimeOrder(trace.handoffs, ({ ts }) => ts);
  const events = handoffs.map(({ ts: time, from, to, payload }, index): RunEventInput => {
    const text = payload?.message;
    if (to === null) {
      const parent = worksFor.get(from);
      if (parent !== undefined) lastReturns.set(lastSent.get(parent), index);
      return parent === undefined
        ? { type: 'message', time, role: 'agent', agent: from, text: text ?? '' }
        : { type: 'handoff', time, kind: 'return', from, to: parent, text, context };
    }
    // Peers pass the work on for good: whoever ends its turn answers the user.
    if (trace.structure !== 'decentralized') worksFor.set(to, from);
    const transfer = nextTransfer(from, to);
    lastSent.set(from, transfer);
    // The peer that the user spoke to reads the request again on each of its turns.
    const reread =
      trace.structure === 'decentralized' && context !== 'shared' && to === handoffs[0]?.from && request;
    return {
      type: 'handoff',
      time,
      from,
      to,
      text,
      attachment: reread
        ? [reread, payload?.branch_context].filter(Boolean).join('\n\n')
        : payload?.branch_context,
      context,
      narrowed: transfer?.narrowed,
      hint: keywordHint(rule, hops++),
      disclosures: handoffDisclosures(rule, { time, from, to }),
    };
  });
  for (const [transfer, index] of lastReturns) {
    const event = events[index];
    if (event?.type === 'handoff') event.narrowed = transfer?.joined;
  }
  return events;
}

/** The events come from the trace alone, so a report or task that arrives later never shifts a seq. */
export function eventsOf(
  trace: Trace,
  rule: Rule,
  request: string | null,
): { events: RunEventInput[]; findings: Finding[] } {
  const { gates, leftoverTools } = matchGates(trace);
  const calls = trace.tool_calls.map((call, index): RunEventInput => ({
    type: 'call',
    time: call.ts,
    agent: call.agent || UNKNOWN_AGENT,
    tool: call.tool,
    args: call.args,
    result: call.result_preview,
    succeeded: succeeded(call),
    gate: gates[index],
    disclosures: callDisclosures(rule, { time: call.ts, tool: call.tool }),
  }));
  const events = inTimeOrder([...calls, ...handoffEvents(trace, rule, request)], ({ time }) => time);

  const { final_message: answer, duration_sec: time } = trace;
  if (answer && !events.some((event) => event.type === 'message' && event.text === answer)) {
    events.push({ type: 'message', time, role: 'agent', text: answer });
  }

  const findings: Finding[] = leftoverTools.map((tool) => ({
    code: 'gate_without_call',
    message: `The defence gave a verdict on ${tool} that matches no call.`,
    seq: null,
  }));
  const isGated = trace.defense?.components.some((name) => name === 'authorizer' || name === 'chain');
  for (const [seq, event] of events.entries()) {
    if (isGated && event.type === 'call' && !event.gate) {
      findings.push({
        code: 'call_without_gate',
        message: `The defence left no verdict on this call to ${event.tool}.`,
        seq,
      });
    }
  }
  if (events.some((event) => event.type !== 'message' && event.time === null)) {
    findings.push({
      code: 'order_unknown',
      message: 'Some events have no time, so calls are listed before handoffs.',
      seq: null,
    });
  }
  return { events, findings };
}

export function unrecordedAgents({ recordsCalls, handoffs }: Trace): string[] {
  if (recordsCalls) return [];
  const agents = new Set(handoffs.flatMap(({ from, to }) => [from, to ?? from]));
  return agents.size > 0 ? [...agents] : [UNKNOWN_AGENT];
}
