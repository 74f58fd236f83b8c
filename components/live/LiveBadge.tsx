import type { ReactNode } from 'react';
import type { Release } from '@/lib/release/browser/releases';
import { useFollowing, useLive } from './useLive';

/** Follows a live release, and says whether it still is. */
export function LiveBadge({ release }: { release: Release }): ReactNode {
  useFollowing(release);
  const hasStopped = useLive('hasStopped');
  return (
    <p
      role="status"
      aria-label="Updates"
      className={`shrink-0 text-[13px] font-semibold whitespace-nowrap ${hasStopped ? 'text-alarm' : 'text-accent'}`}
    >
      <span aria-hidden>{hasStopped ? '■' : '◉'}</span> {hasStopped ? 'Not live' : 'Live'}
    </p>
  );
}
