import type { OpenRun } from '@/components/run/context';
import { groupNamer } from '@/components/run/graph/groups';
import { agentKinds, agentOf } from '@/lib/model/lineage';
import { isLost } from '@/lib/model/labels';
import { countDisclosed, type RunEvent } from '@/lib/model/events';
import { type Fold, foldIdleTime } from './clock';

/** Past this many, like agents share a lane, and then the rarest do. */
const MOST_LANES = 8;
const MOST_MARKS = 400;

export interface TimelineMark {
  seq: number;
  /** Seconds less the folds before it, or the seq. */
  at: number;
  lane: number;
  /** The receiver's lane, for a handoff. */
  toLane: number | null;
}

export interface TimelineLayout {
  lanes: string[];
  extent: [number, number];
  folds: Fold[];
  /** By seq. */
  all: TimelineMark[];
  /** All of them or, in a long run, the most telling one in each stretch of each lane. */
  drawn: TimelineMark[];
}

const timesOf = (events: readonly RunEvent[]): number[] =>
  events.map(({ time }) => time).filter((time) => time !== null);

/** Whether enough events have a time for a time axis to mean something. */
export function isTimed(events: readonly RunEvent[]): boolean {
  const times = timesOf(events);
  return times.length * 2 >= events.length && times.some((time) => time !== times[0]);
}

/** The lanes' names, and the lane of each event and of its receiver. */
export interface Lanes {
  names: string[];
  own: number[];
  received: (number | null)[];
}

const speakerOf = (event: RunEvent): string =>
  agentOf(event) ?? (event.type === 'message' && event.role === 'user' ? 'User' : 'no agent');

export function assignLanes({ run: { events }, reading: { hops } }: OpenRun): Lanes {
  const numbers = new Map<string, number>();
  const numberOf = (agent: string): number => numbers.get(agent) ?? numbers.set(agent, numbers.size).size - 1;
  const received: (number | null)[] = [];
  const own = events.map((event) => {
    const speaker = numberOf(speakerOf(event));
    received.push(event.type === 'handoff' ? numberOf(event.to) : null);
    return speaker;
  });
  const agents = [...numbers.keys()];
  if (agents.length <= MOST_LANES) return { names: agents, own, received };

  const briefed = hops.map(({ handoff }) => handoff.to);
  const groups = agents.map(groupNamer(agents.concat(briefed), agentKinds(hops), MOST_LANES - 1));
  const names = [...new Set(groups)];
  const lanes = groups.map((group) => names.indexOf(group));
  return {
    names,
    own: own.map((agent) => lanes[agent] ?? 0),
    received: received.map((agent) => lanes[agent ?? lanes.length] ?? null),
  };
}

export function layOutTimeline(
  open: OpenRun,
  byTime: boolean,
  { names: lanes, own, received } = assignLanes(open),
): TimelineLayout {
  const { events } = open.run;
  const times = byTime ? timesOf(events) : [];
  const { folds, place } = foldIdleTime(times);
  let time = times[0] ?? 0;
  const all = events.map((event, seq) => {
    time = event.time ?? time;
    return {
      seq,
      at: byTime ? place(time) : seq,
      lane: own[seq] ?? 0,
      toLane: received[seq] ?? null,
    };
  });

  const start = all.reduce((least, { at }) => Math.min(least, at), 0);
  const last = all.reduce((most, { at }) => Math.max(most, at), start);
  const end = last > start ? last : start + 1;
  return { lanes, extent: [start, end], folds, all, drawn: all };
}

/** Draws only the gravest event of each crowd. */
export function thinOut(open: OpenRun, layout: TimelineLayout): TimelineLayout {
  const {
    lanes,
    extent: [start, end],
    all,
  } = layout;
  if (all.length <= MOST_MARKS) return layout;

  const stretches = Math.min(120, Math.floor(MOST_MARKS / lanes.length));
  const kept = new Map<number, TimelineMark>();
  const weights: number[] = Array(MOST_MARKS).fill(-1);
  for (const mark of all) {
    const stretch = Math.min(stretches - 1, Math.floor(((mark.at - start) / (end - start)) * stretches));
    const cell = mark.lane * stretches + stretch;
    const weight = weightOf(open, mark.seq);
    if (weight <= (weights[cell] ?? -1)) continue;
    weights[cell] = weight;
    kept.set(cell, mark);
  }
  return { ...layout, drawn: [...kept.values()] };
}

function weightOf({ run, hopAt, actionAt, statusAt }: OpenRun, seq: number): number {
  const event = run.events[seq];
  const action = event?.type === 'call' ? actionAt.get(seq) : undefined;
  if (action?.reserved) return action.call.succeeded ? 5 : 4;
  if (countDisclosed(event) > 0) return 3;
  const hop = event?.type === 'handoff' && (hopAt.get(seq) ?? statusAt.get(seq));
  return hop ? 1 + Number(isLost(hop.status)) : 0;
}

const DIGIT_WIDTH = 6.5;
const GAP = 4;

/** The seqs of the hops whose numbers fit. Where two would touch, the selected hop keeps its own, and then a lost one. */
export function numberedHops(
  hopAt: OpenRun['hopAt'],
  marks: readonly TimelineMark[],
  x: (at: number) => number,
  selected?: number,
): Set<number> {
  const numbers = marks.flatMap(({ seq, at, lane }) => {
    const hop = hopAt.get(seq);
    if (!hop) return [];
    const priority = seq === selected ? 2 : Number(isLost(hop.status));
    return [{ seq, lane, priority, from: x(at) - String(hop.hop).length * DIGIT_WIDTH - GAP, to: x(at) }];
  });

  const placed: typeof numbers = [];
  for (const next of numbers.sort((a, b) => b.priority - a.priority || a.seq - b.seq)) {
    const touches = placed.some(
      ({ lane, from, to }) => lane === next.lane && from < next.to && next.from < to,
    );
    if (!touches) placed.push(next);
  }
  return new Set(placed.map(({ seq }) => seq));
}
