import { type Fields, recordsIn } from '@/lib/formats/payload';

/** Old logs have steps for spans, and nest what a tool did within its event. Gives them as newer ones would. */
export function withSpans(events: readonly Fields[]): Fields[] {
  const flat: Fields[] = [];
  const open: string[] = [];
  const begin = (type: unknown, name: unknown, timestamp: unknown): void => {
    const id = `span ${flat.length}`;
    flat.push({ event: 'span_begin', id, parent_id: open.at(-1), type, name, timestamp });
    open.push(id);
  };
  const end = (timestamp: unknown): void => void flat.push({ event: 'span_end', id: open.pop(), timestamp });

  function add(event: Fields): void {
    const { timestamp } = event;
    const nested = recordsIn(event.events);
    const placed = { ...event, span_id: event.span_id ?? open.at(-1) };
    if (event.event === 'step')
      return event.action === 'begin' ? begin(event.type, event.name, timestamp) : end(timestamp);
    if (nested.length === 0) return void flat.push(placed);
    if (event.event !== 'tool') return nested.forEach(add);
    const isAgent = event.agent ?? nested.some((inner) => inner.event === 'tool');
    const types = [...(event.agent ? ['handoff'] : []), 'tool', ...(isAgent ? ['agent'] : [])];
    for (const type of types) {
      begin(type, type === 'tool' ? event.function : (event.agent ?? event.function), timestamp);
      if (type === 'tool') flat.push(placed);
    }
    nested.forEach(add);
    types.forEach(() => end(event.completed ?? nested.at(-1)?.timestamp));
  }
  events.forEach(add);
  return flat;
}

export const isScoring = (type: unknown): boolean =>
  type === 'scorer' || type === 'scorers' || type === 'scanner';

const SOLVER = Symbol('solver');

/** Gives the id of the agent's span that a span is in. Null: a tool or a scorer is at work there. */
export function agentsOfSpans(events: readonly Fields[]): (span: unknown) => unknown {
  const agents = new Map<unknown, unknown>();
  const agentOf = (span: unknown): unknown => (agents.has(span) ? agents.get(span) : SOLVER);
  const scoring = new Set<unknown>();
  for (const { event, id, parent_id, type } of events) {
    if (event !== 'span_begin') continue;
    if (isScoring(type) || scoring.has(parent_id)) scoring.add(id);
    agents.set(id, type === 'tool' || scoring.has(id) ? null : type === 'agent' ? id : agentOf(parent_id));
  }
  return agentOf;
}

/** The ids of the agents' spans that a solver ran side by side. */
export function concurrentAgents(events: readonly Fields[]): Set<unknown> {
  const agentOf = agentsOfSpans(events);
  const [open, concurrent] = [new Set<unknown>(), new Set<unknown>()];
  for (const { event, id, parent_id, type, hint } of events) {
    if (event === 'span_end') open.delete(id);
    if (event !== 'span_begin' || type !== 'agent' || hint || agentOf(parent_id) !== SOLVER) continue;
    if (open.add(id).size > 1) for (const one of open) concurrent.add(one);
  }
  return concurrent;
}
