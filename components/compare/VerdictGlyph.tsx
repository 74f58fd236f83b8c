import type { ReactNode } from 'react';
import { StatusGlyph } from '@/components/ui/StatusMark';
import type { Line } from '@/lib/reports/compare/sheet';

const GLYPHS = {
  allow: { d: 'M-4.5,0L-1.5,3.5L4.5,-4', stroke: 'var(--present)' },
  confirm: { d: 'M-2.5,-4.5V4.5M2.5,-4.5V4.5', stroke: 'var(--weakened)' },
  deny: { d: 'M-4,-4L4,4M4,-4L-4,4', stroke: 'var(--absent)' },
};

/** A tick, a pause or a cross inside an SVG, centred on a point. */
export function VerdictGlyph({
  mark,
  x,
  y,
}: Required<Pick<Line, 'mark'>> & { x: number; y: number }): ReactNode {
  if (mark === 'unknown') return <StatusGlyph status={null} x={x} y={y} />;
  return <path {...GLYPHS[mark]} transform={`translate(${x},${y})`} fill="none" strokeWidth={2.2} />;
}
