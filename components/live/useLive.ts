import { type Query, useQueryClient } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import { follow } from '@/lib/release/browser/live/follow';
import type { Release } from '@/lib/release/browser/releases';
import type { Announcement } from '@/lib/release/live/announcer';
import type { LiveStatus } from '@/lib/release/live/protocol';

export interface Live extends Pick<LiveStatus, 'share' | 'isCollecting' | 'unmatched'> {
  /** `reading`: the command has yet to read its files once. */
  phase: 'connecting' | 'reading' | 'empty' | 'showing';
  hasStopped: boolean;
  announcements: Announcement[];
}

const CONNECTING: Live = {
  phase: 'connecting',
  hasStopped: false,
  share: 0,
  isCollecting: false,
  unmatched: null,
  announcements: [],
};

/** One slow query, such as a first search, must not hold back the rest of the page for long. */
const LONGEST_WAIT_MS = 5000;

// Outside React, so that an update draws only what shows it.
let live = CONNECTING;
const listeners = new Set<() => void>();

function change(changes: Partial<Live>): void {
  live = { ...live, ...changes };
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useLive<Key extends keyof Live>(key: Key): Live[Key] {
  return useSyncExternalStore(subscribe, () => live[key]);
}

/**
 * Asks again every query whose key holds the release's version. An old answer stays on screen until the new one is in.
 * In its `meta`, a query can say that it `holdsStill`, or that it reads only some `runs`.
 */
export function useFollowing(release: Release): void {
  const client = useQueryClient();
  const current = useEffectEvent(() => release);

  useEffect(() => {
    const stopping = new AbortController();
    const onStatus = (status: LiveStatus | null): void => {
      if (!status) return change({ hasStopped: true });
      const { revision, runs, share, isCollecting, unmatched } = status;
      const known = runs > 0 ? 'showing' : 'empty';
      // While a command that was started again reads its files, the page stays.
      const phase = revision ? known : live.phase === 'connecting' ? 'reading' : live.phase;
      change({ phase, hasStopped: false, share, isCollecting, unmatched });
    };
    const onRevision = (changed: readonly string[] | null): Promise<unknown> => {
      const { version } = current();
      const predicate = ({ queryKey, meta, state }: Query): boolean => {
        if (!queryKey.flat().includes(version) || meta?.holdsStill) return false;
        const runs = meta?.runs as string[] | undefined;
        return !changed || !runs || state.error !== null || runs.some((id) => changed.includes(id));
      };
      const asking = async (): Promise<void> => {
        // Invalidating would join a first answer that is still on its way, and take it for the new one.
        await client.cancelQueries({ predicate, type: 'active', fetchStatus: 'fetching' });
        await client.invalidateQueries({ predicate });
      };
      return Promise.race([asking(), new Promise((resume) => setTimeout(resume, LONGEST_WAIT_MS))]);
    };
    const onAnnouncements = (announcements: Announcement[]): void => change({ announcements });

    void follow(() => current(), { onStatus, onRevision, onAnnouncements }, stopping.signal);
    return () => {
      stopping.abort();
      change(CONNECTING);
    };
  }, [client]);
}
