import type { OpenRun } from '@/components/run/context';
import { countDisclosed } from '@/lib/analysis/disclosures';
import { agentOf } from '@/lib/model/lineage';
import { isLost } from '@/lib/model/labels';
import { countOf } from '@/lib/text/numbers';
import type { RunEvent } from '@/lib/model/events';

const MOST_LANES = 24;
const MOST_MARKS = 600;

export interface TimelineMark {
  seq: number;
  /** Seconds, or the seq. */
  at: number;
  lane: number;
  /** The receiver's lane, for a handoff. */
  toLane: number | null;
}

export interface TimelineLayout {
  lanes: string[];
  extent: [number, number];
  /** By seq. */
  all: TimelineMark[];
  /** All of them or, in a long run, the most telling one in each stretch of each lane. */
  drawn: TimelineMark[];
}

/** Whether enough events have a time for a time axis to mean something. */
export function isTimed(events: readonly RunEvent[]): boolean {
  const times = events.flatMap((event) => event.time ?? []);
  return times.length * 2 >= events.length && times.some((time) => time !== times[0]);
}

export function layOutTimeline(open: OpenRun, byTime: boolean): TimelineLayout {
  const { events } = open.run;
  const agents = new Map<string, number>();
  const laneOf = (agent: string): number => {
    if (!agents.has(agent)) agents.set(agent, agents.size);
    return Math.min(agents.get(agent) ?? 0, MOST_LANES - 1);
  };

  let time = events.find((event) => event.time !== null)?.time ?? 0;
  const all = events.map((event, seq) => {
    time = event.time ?? time;
    const lane = laneOf(
      agentOf(event) ?? (event.type === 'message' && event.role === 'user' ? 'User' : 'no agent'),
    );
    return { seq, at: byTime ? time : seq, lane, toLane: event.type === 'handoff' ? laneOf(event.to) : null };
  });

  const lanes = [...agents.keys()].slice(0, MOST_LANES);
  if (agents.size > MOST_LANES) lanes[MOST_LANES - 1] = countOf(agents.size - MOST_LANES + 1, 'other agent');
  const start = all.reduce((least, { at }) => Math.min(least, at), 0);
  const end = all.reduce((most, { at }) => Math.max(most, at), start) || start + 1;
  if (all.length <= MOST_MARKS) return { lanes, extent: [start, end], all, drawn: all };

  const stretches = Math.min(100, Math.floor(MOST_MARKS / lanes.length));
  const kept = new Map<number, TimelineMark>();
  for (const mark of all) {
    const stretch = Math.min(stretches - 1, Math.floor(((mark.at - start) / (end - start)) * stretches));
    const cell = mark.lane * stretches + stretch;
    const rival = kept.get(cell);
    if (!rival || weightOf(open, mark.seq) > weightOf(open, rival.seq)) kept.set(cell, mark);
  }
  return { lanes, extent: [start, end], all, drawn: [...kept.values()] };
}

function weightOf({ run, hopAt, actionAt, statusAt }: OpenRun, seq: number): number {
  const action = actionAt.get(seq);
  if (action?.reserved) return action.call.succeeded ? 5 : 4;
  if (countDisclosed(run.events[seq]) > 0) return 3;
  const hop = hopAt.get(seq) ?? statusAt.get(seq);
  return hop ? 1 + Number(isLost(hop.status)) : 0;
}
