import { withTables } from '@/lib/release/browser/coordinator';
import type { Release } from '@/lib/release/browser/releases';
import { type Announcement, Announcer } from '@/lib/release/live/announcer';
import { type LiveStatus, STATUS_FILE } from '@/lib/release/live/protocol';
import { type Incident, listIncidents } from '@/lib/sql/queries/incidents';
import { revisionOf, setRevision } from './latest';

// The page asks, since a stream for each tab would use up the six connections that a browser allows a host.
const [ASK_MS, ASK_AGAIN_MS, ANSWER_MS] = [200, 1000, 15_000];

export interface Follower {
  /** Null: the command does not answer. */
  onStatus(status: LiveStatus | null): void;
  /** Asks the page's questions again. The next revision waits for it, so a busy page skips revisions and never starves. */
  onRevision(changed: readonly string[] | null): Promise<unknown>;
  onAnnouncements(announcements: Announcement[]): void;
}

/** Takes the page from one revision of a live release to the next, until `signal` aborts. */
export async function follow(current: () => Release, follower: Follower, signal: AbortSignal): Promise<void> {
  const announcer = new Announcer();
  // If the tables fail, the screen says so.
  const incidentsIn = (ids: readonly string[] | null): Promise<Incident[] | null> =>
    withTables(current(), (engine) => listIncidents(engine, ids)).catch(() => null);

  while (!signal.aborted) {
    const [release, askedAt] = [current(), performance.now()];
    const known = revisionOf(release);
    const status = await readStatus(release, known);
    if (signal.aborted) return;
    const before = announcer.announcements;
    if (status?.revision && status.revision !== known) {
      // Both readings have the user's work on them, so what a label or a policy brings about is never news.
      const earlier = known === null ? null : await incidentsIn(status.changed);
      setRevision(release, status.revision);
      follower.onStatus(status);
      await follower.onRevision(status.changed);
      const later = earlier && (await incidentsIn(status.changed));
      if (earlier && later) announcer.compare(status.changed, earlier, later, performance.now());
    } else follower.onStatus(status);
    announcer.advance(askedAt);
    if (announcer.announcements !== before) follower.onAnnouncements(announcer.announcements);
    await new Promise((resume) => setTimeout(resume, status ? ASK_MS : ASK_AGAIN_MS));
  }
}

async function readStatus({ packed }: Release, since: string | null): Promise<LiveStatus | null> {
  const url = `${packed?.url}${STATUS_FILE}?since=${since ?? ''}`;
  return fetch(url, { signal: AbortSignal.timeout(ANSWER_MS) })
    .then((response) => (response.ok ? (response.json() as Promise<LiveStatus>) : null))
    .catch(() => null);
}
