import type { ReactNode } from 'react';
import { lookOf } from '@/components/ui/StatusMark';
import type { Exposure } from '@/lib/analysis/exposure';
import { describeExposure } from '@/lib/analysis/phrases';
import { formatCount } from '@/lib/text/numbers';
import type { PlacedExposures } from './exposures';

const MOST_NOTES = 4;
const NOTE_HEIGHT = 14;

/** The height of the notes that stand in for captions with no room in their lane. */
export function notesHeight({ crowded }: PlacedExposures): number {
  return Math.min(crowded.length, MOST_NOTES + 1) * NOTE_HEIGHT;
}

const shading = ({ opening }: Exposure): { fill: string; opacity: number } => ({
  fill: lookOf(opening.status).colour,
  opacity: 0.22,
});

interface ExposureSpansProps {
  placed: PlacedExposures;
  y: (lane: number) => number;
  notesTop: number;
}

/** Shades each covered agent's lane while it worked without the boundary. */
export function ExposureSpans({
  placed: { spans, captions, crowded },
  y,
  notesTop,
}: ExposureSpansProps): ReactNode {
  return (
    <g fontSize={10} fill="var(--ink)">
      {spans.map(({ seq, exposure, lane, from, to }) => (
        <rect
          key={seq}
          data-exposure={exposure.outcome ?? 'unknown'}
          x={from}
          y={y(lane) - 8}
          width={Math.max(3, to - from)}
          height={16}
          {...shading(exposure)}
        />
      ))}
      {captions.map(({ lane, from, to, side, text }, at) => (
        <text
          key={at}
          x={side === 'after' ? from : to}
          textAnchor={side === 'after' ? 'start' : 'end'}
          y={y(lane) + 3.5}
          stroke="var(--page)"
          strokeWidth={4}
          paintOrder="stroke"
        >
          {text}
        </text>
      ))}
      {crowded.slice(0, MOST_NOTES).map((exposure, at) => (
        <g key={at} transform={`translate(0,${notesTop + at * NOTE_HEIGHT})`}>
          <rect width={14} height={10} {...shading(exposure)} />
          <text x={19} y={9}>
            From hop {exposure.opening.hop}: {describeExposure(exposure)}
          </text>
        </g>
      ))}
      {crowded.length > MOST_NOTES && (
        <text x={19} y={notesTop + MOST_NOTES * NOTE_HEIGHT + 9} fill="var(--muted)">
          and {formatCount(crowded.length - MOST_NOTES)} more, each told at its hop
        </text>
      )}
    </g>
  );
}
