import type { ReactNode } from 'react';
import type { HopStatus } from '@/lib/model/labels';
import { lookOf } from './status';

interface StatusProps {
  status: HopStatus | null;
  /** A finding contradicts the status. */
  disputed?: boolean;
}

/** ● ◐ ○ ? inside an SVG, centred on a point. Drawn, because fonts disagree on these glyphs. */
export function StatusGlyph({ status, disputed, x, y }: StatusProps & { x: number; y: number }): ReactNode {
  const { colour } = lookOf(status);
  if (status === null) {
    return (
      <text x={x} y={y} dy="0.36em" textAnchor="middle" fontSize={12} fontWeight={700} fill="var(--muted)">
        ?
      </text>
    );
  }
  const fill = status === 'present' ? colour : 'none';
  return (
    <g transform={`translate(${x},${y})`}>
      {disputed && <rect x={-5.5} y={-5.5} width={11} height={11} fill="var(--page)" stroke="var(--ink)" />}
      <g transform={disputed ? 'scale(0.68)' : undefined}>
        <circle r={4.5} fill={fill} stroke={colour} strokeWidth={1.5} />
        {status === 'weakened' && <path d="M0,-4.5A4.5,4.5 0 0 0 0,4.5Z" fill={colour} />}
      </g>
    </g>
  );
}

/** The mark and the word, for running text. */
export function StatusMark({ status, disputed }: StatusProps): ReactNode {
  return (
    <span className="inline-flex items-baseline gap-1 whitespace-nowrap">
      <svg width={12} height={12} aria-hidden className="self-center">
        <StatusGlyph status={status} disputed={disputed} x={6} y={6} />
      </svg>
      {lookOf(status).name}
      {disputed && ', disputed'}
    </span>
  );
}
