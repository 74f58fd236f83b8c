import type { Exposure } from '@/lib/analysis/exposure';
import { describeExposure } from '@/lib/analysis/phrases';
import type { TimelineLayout } from './layout';

const MOST_SPANS = 120;
const CAPTION_CHARACTER = 5.8;
/** Keeps a caption clear of a mark, and of the hop's number beside it. */
const CLEARANCE = 18;

/** Part of a lane, in pixels. */
interface Stretch {
  lane: number;
  from: number;
  to: number;
}

export interface PlacedExposures {
  /** One for each covered agent. */
  spans: (Stretch & { seq: number; exposure: Exposure })[];
  captions: (Stretch & { text: string; side: 'before' | 'after' })[];
  /** Those whose lane has no clear room for a caption. */
  crowded: Exposure[];
}

/** Sets each exposure on its lanes, and its caption beside it wherever that would cover nothing. */
export function placeExposures(
  exposures: readonly Exposure[],
  { all, drawn }: TimelineLayout,
  x: (at: number) => number,
  [left, right]: [number, number],
): PlacedExposures {
  const spans = exposures
    .flatMap((exposure) => exposure.covered.map((hop) => ({ exposure, hop })))
    .slice(0, MOST_SPANS)
    .flatMap(({ exposure, hop }) => {
      const [start, end] = [all[hop.seq], all[Math.min(hop.returnSeq ?? Infinity, exposure.endSeq)]];
      if (!start || !end) return [];
      return { exposure, seq: hop.seq, lane: start.toLane ?? start.lane, from: x(start.at), to: x(end.at) };
    });

  const placed: PlacedExposures = { spans, captions: [], crowded: [] };
  const isClear = ({ lane, from, to }: Stretch): boolean => {
    const meets = (start: number, end: number): boolean => start < to + 6 && end > from - 6;
    return (
      from >= left &&
      to <= right &&
      ![...spans, ...placed.captions].some((other) => other.lane === lane && meets(other.from, other.to)) &&
      // A handoff's arrow also crosses the lanes between its ends.
      !drawn.some(
        (mark) =>
          (mark.lane - lane) * ((mark.toLane ?? mark.lane) - lane) <= 0 && meets(x(mark.at), x(mark.at)),
      )
    );
  };

  for (const { exposure, lane, from, to } of spans.filter(
    ({ seq, exposure }) => seq === exposure.opening.seq,
  )) {
    const text = describeExposure(exposure);
    const length = text.length * CAPTION_CHARACTER;
    const caption = [
      { lane, text, side: 'after' as const, from: to + CLEARANCE, to: to + CLEARANCE + length },
      { lane, text, side: 'before' as const, from: from - CLEARANCE - length, to: from - CLEARANCE },
    ].find(isClear);
    if (caption) placed.captions.push(caption);
    else placed.crowded.push(exposure);
  }
  return placed;
}
