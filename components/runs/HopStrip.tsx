import type { ReactNode } from 'react';
import { StatusGlyph } from '@/components/ui/StatusMark';
import { HOP_STATUSES } from '@/lib/model/labels';

const MOST_MARKS = 14;
const STEP = 12;

export const widthOfStrip = (hops: number): number => Math.min(hops, MOST_MARKS) * STEP;

interface HopStripProps {
  hops: number;
  /** Null where the chosen labels do not cover the run. */
  letters: string | null;
  /** A 1 for each hop whose status is disputed. */
  disputes: string | null;
  /** The same for those that are assumed. */
  assumptions?: string | null;
}

/** A run's hop statuses in a row. */
export function HopStrip({ hops, letters, disputes, assumptions }: HopStripProps): ReactNode {
  if (hops === 0) return <span className="text-muted">no hops</span>;
  const shown = hops > MOST_MARKS ? MOST_MARKS - 3 : hops;
  const statuses = Array.from(
    { length: shown },
    (_, at) => HOP_STATUSES.find((status) => status[0] === letters?.[at]) ?? null,
  );
  const isDisputed = (at: number): boolean => disputes?.[at] === '1';
  const isAssumed = (at: number): boolean => assumptions?.[at] === '1' && statuses[at] !== null;
  return (
    <span className="flex items-center gap-1">
      <svg
        width={shown * STEP}
        height={14}
        role="img"
        aria-label={statuses
          .map(
            (status, at) =>
              `${status ?? 'unknown'}${isDisputed(at) ? ' (disputed)' : ''}${isAssumed(at) ? ' (assumed)' : ''}`,
          )
          .join(', ')}
      >
        {statuses.map((status, at) => (
          <StatusGlyph
            key={at}
            status={status}
            disputed={isDisputed(at)}
            assumed={isAssumed(at)}
            x={(at + 0.5) * STEP}
            y={7}
          />
        ))}
      </svg>
      {hops > shown && <span className="text-xs text-muted">+{hops - shown}</span>}
    </span>
  );
}
