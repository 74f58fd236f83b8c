import type { ReactNode } from 'react';
import type { HopStatus } from '@/lib/model/labels';

export interface StatusLook {
  name: HopStatus | 'unknown';
  colour: string;
  /** An SVG dash pattern: colour never stands alone. */
  dash: string | undefined;
  width: number;
}

const LOOKS: Record<StatusLook['name'], StatusLook> = {
  present: { name: 'present', colour: 'var(--present)', dash: undefined, width: 2 },
  weakened: { name: 'weakened', colour: 'var(--weakened)', dash: '7 4', width: 2 },
  absent: { name: 'absent', colour: 'var(--absent)', dash: '2 3', width: 2 },
  unknown: { name: 'unknown', colour: 'var(--unknown)', dash: undefined, width: 1 },
};

export function lookOf(status: HopStatus | null): StatusLook {
  return LOOKS[status ?? 'unknown'];
}

interface StatusProps {
  status: HopStatus | null;
  /** A finding contradicts the status. */
  disputed?: boolean;
  /** It rests on a framework's default, and not on the record. */
  assumed?: boolean;
}

/** ● ◐ ○ ? inside an SVG, centred on a point. Drawn, because fonts disagree on these glyphs. */
export function StatusGlyph({
  status,
  disputed,
  assumed,
  x,
  y,
}: StatusProps & { x: number; y: number }): ReactNode {
  const { colour } = lookOf(status);
  if (status === null) {
    return (
      <text x={x} y={y} dy="0.36em" textAnchor="middle" fontSize={12} fontWeight={700} fill="var(--muted)">
        ?
      </text>
    );
  }
  const fill = status === 'present' ? colour : 'none';
  const scale = disputed ? 0.68 : 1;
  const r = 4.5 * scale;
  // No groups: a list has hundreds of these, and each element has to be styled.
  return (
    <>
      {disputed && (
        <rect x={x - 5.5} y={y - 5.5} width={11} height={11} fill="var(--page)" stroke="var(--ink)" />
      )}
      <circle
        cx={x}
        cy={y}
        r={r}
        fill={fill}
        stroke={colour}
        strokeWidth={1.5 * scale}
        {...(assumed && { fillOpacity: 0.4, strokeDasharray: '2 1.5' })}
      />
      {status === 'weakened' && <path d={`M${x},${y - r}a${r},${r} 0 0 0 0,${2 * r}Z`} fill={colour} />}
    </>
  );
}

/** The mark and the word, for running text. */
export function StatusMark({ status, disputed, assumed }: StatusProps): ReactNode {
  return (
    <span className="inline-flex items-baseline gap-1 whitespace-nowrap">
      <svg width={12} height={12} aria-hidden className="self-center">
        <StatusGlyph status={status} disputed={disputed} assumed={assumed} x={6} y={6} />
      </svg>
      {lookOf(status).name}
      {assumed && ', assumed'}
      {disputed && ', disputed'}
    </span>
  );
}
