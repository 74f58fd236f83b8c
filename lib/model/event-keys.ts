import type { RunEvent } from './events';

/**
 * By seq, the names by which labels refer to events. Unlike a seq, a key stays put when other events are added:
 * it is the source's own id, or else counts only events of the same sort. Labels hang on these, so they never change.
 */
export function eventKeys(events: readonly RunEvent[]): string[] {
  const counts = new Map<string, number>();
  const taken = new Map<string, number>();
  return events.map((event) => {
    const sort = sortOf(event);
    const count = (counts.get(sort) ?? 0) + 1;
    counts.set(sort, count);
    if (event.id === null || event.id === undefined) return `${sort}#${count}`;
    // A source may give two hops or two calls one id, and a label must still name only one of them.
    const use = `${event.type === 'handoff' ? event.kind : event.type} ${event.id}`;
    const uses = (taken.get(use) ?? 0) + 1;
    taken.set(use, uses);
    return uses > 1 ? `${event.id}##${uses}` : event.id;
  });
}

function sortOf(event: RunEvent): string {
  switch (event.type) {
    case 'handoff':
      return `${event.kind === 'delegation' ? '' : `${event.kind}:`}${event.from}>${event.to}`;
    case 'message':
      return event.role;
    case 'call':
      return `${event.agent}:${event.tool}`;
    default:
      return event.type;
  }
}
