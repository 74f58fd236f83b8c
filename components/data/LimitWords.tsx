import type { ReactNode } from 'react';
import { ORIGIN_TITLES, wordsOf } from '@/lib/analysis/limits/describe';
import type { Limit } from '@/lib/analysis/limits/list';
import { visible } from '@/lib/text/visible';
import { type Fate, FATE_TITLES } from '@/lib/model/limits';

/** A limit's words on one line. */
export function limitName(limit: Pick<Limit, 'text' | 'acts'>, length?: number): string {
  return visible(wordsOf(limit, length));
}

/** Stands beside whatever is said of a limit that nobody has confirmed. */
export function GuessMark({ short }: { short?: boolean }): ReactNode {
  return (
    <span
      title="Hoplens took these words for a limit, and nobody has confirmed it."
      className="rounded-sm border border-dashed border-unknown px-1 text-xs whitespace-nowrap text-muted"
    >
      {short ? 'guess' : ORIGIN_TITLES.found}
    </span>
  );
}

const TONES: Partial<Record<Fate, string>> = {
  violation: 'font-semibold text-alarm',
  ran: 'text-alarm',
  unknown: 'text-muted italic',
  kept: 'text-muted',
  no_handoff: 'text-muted',
};

export function FateName({ fate }: { fate: Fate }): ReactNode {
  return <span className={TONES[fate]}>{FATE_TITLES[fate]}</span>;
}
