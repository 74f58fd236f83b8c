import { scaleBand, scaleLinear } from 'd3-scale';
import type { Tick } from '@/components/charts/axes';
import type { Box } from '@/components/charts/LinkedMark';
import { formatCount } from '@/lib/text/numbers';

export interface Bar {
  /** The value of the `lost_at` facet. */
  hop: string;
  losses: number;
  box: Box;
  /** The full height of its place on the axis. */
  slot: Box;
}

const WIDEST_BAR = 56;

export function layOutBars(
  losses: ReadonlyMap<string, number>,
  axis: readonly string[],
  tallest: number,
  plot: Box,
): { bars: Bar[]; ticks: Tick[] } {
  // "Names no hop" is not a position in time, so a gap sets it apart.
  const x = scaleBand(axis.toSpliced(-1, 0, ''), [plot.x, plot.x + plot.width]).paddingOuter(0.3);
  const floor = plot.y + plot.height;
  const y = scaleLinear([0, Math.max(1, tallest)], [floor, plot.y]);
  const width = Math.min(WIDEST_BAR, x.bandwidth() * 0.8);

  const bars = axis.map((hop) => {
    const count = losses.get(hop) ?? 0;
    const slot = { ...plot, x: x(hop) ?? 0, width: x.bandwidth() };
    const box = { x: slot.x + (slot.width - width) / 2, y: y(count), width, height: floor - y(count) };
    return { hop, losses: count, box, slot };
  });
  const ticks = y.ticks(4).filter(Number.isInteger);
  return { bars, ticks: ticks.map((count) => ({ at: y(count), text: formatCount(count) })) };
}
