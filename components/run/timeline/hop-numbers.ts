import type { OpenRun } from '@/components/run/context';
import { isLost } from '@/lib/model/labels';
import type { TimelineMark } from './layout';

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
