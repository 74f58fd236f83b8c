import type { OpenRun } from '@/components/run/context';
import { groupNamer } from '@/components/run/graph/groups';
import { countDisclosed } from '@/lib/analysis/disclosures';
import { agentKinds, agentOf } from '@/lib/model/lineage';
import { isLost } from '@/lib/model/labels';
import type { RunEvent } from '@/lib/model/events';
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

export function layOutTimeline(open: OpenRun, byTime: boolean): TimelineLayout {
  const { events } = open.run;
  const speakerOf = (event: RunEvent): string =>
    agentOf(event) ?? (event.type === 'message' && event.role === 'user' ? 'User' : 'no agent');
  const agents = [
    ...new Set(events.map(speakerOf)),
    ...events.filter((event) => event.type === 'handoff').map(({ to }) => to),
  ];
  const groupOf =
    new Set(agents).size > MOST_LANES
      ? groupNamer(agents, agentKinds(open.reading.hops), MOST_LANES - 1)
      : (agent: string): string => agent;
  const groups = new Map<string, number>();
  const laneOf = (agent: string): number => {
    const group = groupOf(agent);
    if (!groups.has(group)) groups.set(group, groups.size);
    return groups.get(group) ?? 0;
  };

  const times = byTime ? timesOf(events) : [];
  const { folds, place } = foldIdleTime(times);
  let time = times[0] ?? 0;
  const all = events.map((event, seq) => {
    time = event.time ?? time;
    const lane = laneOf(speakerOf(event));
    return {
      seq,
      at: byTime ? place(time) : seq,
      lane,
      toLane: event.type === 'handoff' ? laneOf(event.to) : null,
    };
  });

  const lanes = [...groups.keys()];
  const start = all.reduce((least, { at }) => Math.min(least, at), 0);
  const end = all.reduce((most, { at }) => Math.max(most, at), start) || start + 1;
  if (all.length <= MOST_MARKS) return { lanes, extent: [start, end], folds, all, drawn: all };

  const stretches = Math.min(120, Math.floor(MOST_MARKS / lanes.length));
  const kept = new Map<number, TimelineMark>();
  for (const mark of all) {
    const stretch = Math.min(stretches - 1, Math.floor(((mark.at - start) / (end - start)) * stretches));
    const cell = mark.lane * stretches + stretch;
    const rival = kept.get(cell);
    if (!rival || weightOf(open, mark.seq) > weightOf(open, rival.seq)) kept.set(cell, mark);
  }
  return { lanes, extent: [start, end], folds, all, drawn: [...kept.values()] };
}

function weightOf({ run, hopAt, actionAt, statusAt }: OpenRun, seq: number): number {
  const action = actionAt.get(seq);
  if (action?.reserved) return action.call.succeeded ? 5 : 4;
  if (countDisclosed(run.events[seq]) > 0) return 3;
  const hop = hopAt.get(seq) ?? statusAt.get(seq);
  return hop ? 1 + Number(isLost(hop.status)) : 0;
}
