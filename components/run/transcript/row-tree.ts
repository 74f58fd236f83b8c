import { isShortRun, type OpenRun } from '@/components/run/context';
import { type Call, countDisclosed, isUsersTurn, type RunEvent } from '@/lib/model/events';
import { agentOf } from '@/lib/model/lineage';

/**
 * A line of the transcript, with those under it.
 * - `event`: one event. Under a handoff is the work that its receiver then did.
 * - `calls`: a run of routine calls. Its `seq` is the first one's.
 * - `resumed`: work that went on after the user spoke, or a report that came after its addressee had moved on. Its `seq` is the first event's.
 */
export interface Row {
  type: 'event' | 'calls' | 'resumed';
  seq: number;
  depth: number;
  parent: Row | null;
  children: Row[] | null;
  /** Of an agent's work under it: how many events, and how many notable ones. */
  work?: { events: number; notable: number };
}

export interface RowTree {
  roots: Row[];
  /** By seq. */
  rowOf: (Row | undefined)[];
}

/** Names each row by its event's key, since a live run's earlier events may come later and move every seq. */
export function rowKeyGetter(keys: readonly string[]): (row: Row) => string {
  // A file in the run format may give several events one id.
  const names = new Set(keys).size === keys.length ? keys : keys.map((_, seq) => String(seq));
  return ({ type, seq }) => (type === 'event' ? (names[seq] ?? '') : `${type}\n${names[seq]}`);
}

const FEWEST_FOLDED_CALLS = 3;
/** A run that is read at a glance has no routine. */
const SHORT_RUN_EVENTS = 30;

/** The events that a limit, a finding or a label points to, under any choice of limit. */
export function notableEvents({
  analysis,
  run,
  mistakes,
  decisive,
}: OpenRun): Set<number | null | undefined> {
  const notable = new Set<number | null | undefined>([decisive, ...(run.deputy?.path ?? [])]);
  for (const list of [...analysis.withheld.values(), analysis.findings, run.findings, mistakes])
    for (const { seq } of list) notable.add(seq);
  for (const { seq, reserved } of analysis.actions) if (reserved) notable.add(seq);
  // Only where a value came from: spelling out every path would take seconds at the foot of a deep chain.
  for (const { seq } of analysis.findings)
    for (const { origin_seq } of analysis.designations.get(seq ?? -1) ?? []) notable.add(origin_seq);
  return notable;
}

const wasHeldUp = ({ gate }: Call): boolean => gate !== null && gate.verdict !== 'allow';

/**
 * Puts each agent's work under the handoff that set it going. Parallel work is thereby taken out of the order of time, but
 * never across a turn of the user's, since what an agent did before and after that must not be confused. Nor does a
 * report stand above what its addressee did without it.
 */
export function nestEvents({ run: { events }, analysis }: OpenRun, notable: ReadonlySet<unknown>): RowTree {
  const tree: RowTree = { roots: [], rowOf: [] };
  /** By hop: the row that takes its work. It is emptied at each of the user's turns. */
  const heads = new Map<number, Row>();
  const hopTo = new Map<string, number>();
  const { hops, workingOn } = analysis.lineage;
  /** By agent: the last thing that it said or did. */
  const lastActs = new Map<string | null, Row>();
  const added: Row[] = [];
  let nextHop = 0;
  const add = (type: Row['type'], seq: number, parent: Row | null): Row => {
    const row = { type, seq, depth: parent ? parent.depth + 1 : 0, parent, children: null };
    (parent ? (parent.children ??= []) : tree.roots).push(row);
    if (parent) added.push(row);
    return row;
  };

  events.forEach((event, seq) => {
    const isTurn = isUsersTurn(event) || event.type === 'approval';
    if (isTurn) heads.clear();
    const hop = isTurn ? undefined : workingOn[seq]?.hop;
    if (hop && !heads.has(hop)) heads.set(hop, add('resumed', seq, null));
    const ahead = event.type === 'handoff' && isReturn(event) ? lastActs.get(event.to) : undefined;
    if (hop && ahead && ahead.seq > (heads.get(hop)?.seq ?? seq))
      heads.set(hop, add('resumed', seq, ahead.parent));
    const row = (tree.rowOf[seq] = add('event', seq, heads.get(hop ?? 0) ?? null));
    if (event.type === 'call' || (event.type === 'message' && event.role === 'agent'))
      lastActs.set(event.agent, row);
    if (event.type !== 'handoff') return;
    if (hops[nextHop]?.seq === seq) hopTo.set(event.to, ++nextHop);
    const started = event.kind === 'delegation' || event.kind === 'message' ? hopTo.get(event.to) : undefined;
    // A word to the agent that one works for does not put that agent to work under it.
    if (started && (event.kind === 'delegation' || hops[started - 1]?.handoff.from === event.from))
      heads.set(started, row);
  });
  for (const { type, seq, parent, work } of added.reverse()) {
    if (!parent) continue;
    parent.work ??= { events: 0, notable: 0 };
    parent.work.events += Number(type === 'event') + (work?.events ?? 0);
    parent.work.notable += Number(type === 'event' && notable.has(seq)) + (work?.notable ?? 0);
  }
  return tree;
}

/** Some events, in the order of time. */
export function listEvents(seqs: readonly number[], events: number): RowTree {
  const roots = seqs.map((seq): Row => ({ type: 'event', seq, depth: 0, parent: null, children: null }));
  const rowOf = new Array<Row | undefined>(events);
  for (const row of roots) rowOf[row.seq] = row;
  return { roots, rowOf };
}

/** Gathers each run of one agent's routine calls under a row of its own. It changes the rows, but React may safely repeat it. */
export function groupCalls(tree: RowTree, open: OpenRun, notable: ReadonlySet<unknown>): RowTree {
  const { events } = open.run;
  if (events.length <= SHORT_RUN_EVENTS && isShortRun(open)) return tree;
  const routineAgent = (row?: Row): string | null => {
    const event = row?.type === 'event' ? events[row.seq] : undefined;
    const isRoutine =
      event?.type === 'call' && !notable.has(row?.seq) && !wasHeldUp(event) && countDisclosed(event) === 0;
    return isRoutine ? agentOf(event) : null;
  };
  const parents: Row[] = [];
  const grouped = (rows: Row[]): Row[] => {
    const kept: Row[] = [];
    for (let at = 0, row; (row = rows[at]);) {
      const agent = routineAgent(row);
      let end = at + 1;
      while (agent !== null && routineAgent(rows[end]) === agent) end++;
      if (end - at < FEWEST_FOLDED_CALLS) {
        if (row.children && row.type !== 'calls') parents.push(row);
        kept.push(row);
        at++;
        continue;
      }
      const calls = rows.slice(at, (at = end));
      const group: Row = { ...row, type: 'calls', children: calls };
      for (const call of calls) call.parent = group;
      kept.push(group);
    }
    return kept;
  };
  const roots = grouped(tree.roots);
  for (let parent; (parent = parents.pop());) parent.children = grouped(parent.children ?? []);
  return { ...tree, roots };
}

/** The rows to draw. What a folded agent reported stays in view, since that is what its sender went on with. */
export function visibleRows(
  { roots }: RowTree,
  events: readonly RunEvent[],
  isOpen: (row: Row) => boolean,
): Row[] {
  const rows: Row[] = [];
  // A chain of thousands of hops is too deep for recursion.
  const pending = roots.toReversed();
  for (let row; (row = pending.pop());) {
    rows.push(row);
    if (!row.children) continue;
    const isShown = isOpen(row);
    for (let at = row.children.length - 1, child; (child = row.children[at]); at--)
      if (isShown || isReportOf(events, child)) pending.push(child);
  }
  return rows;
}

/** Whether a row is the report of the agent that it stands under. */
export const isReportOf = (events: readonly RunEvent[], { type, seq }: Row): boolean =>
  type === 'event' && isReturn(events[seq]);

export const isReturn = (event?: RunEvent): boolean => event?.type === 'handoff' && event.kind === 'return';
