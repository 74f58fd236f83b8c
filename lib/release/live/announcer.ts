import type { Incident } from '@/lib/sql/queries/incidents';

/** Requests that were sent together may be stored in any order, so an incident has to stand this long. */
const STANDING_MS = 400;
/** In a run that lacks a parent span. That may never come, or only when an agent ends, hours later. */
const STANDING_WHILE_ARRIVING_MS = 3000;
const MOST_KEPT = 50;

export interface Announcement {
  /** Counts from 1. */
  number: number;
  incident: Incident;
  /** What has arrived since no longer shows it. */
  isWithdrawn: boolean;
}

interface Pending {
  incident: Incident;
  since: number;
}

/** A conversation takes another id when an earlier trace arrives. */
const namesOf = ({ run_id, aliases, key }: Incident): string[] =>
  [run_id, ...aliases].map((id) => JSON.stringify([id, key]));

/** Decides which losses and violations are news. Each is so once. */
export class Announcer {
  /** The last ones, oldest first. It is replaced whenever anything in it changes. */
  announcements: Announcement[] = [];
  private readonly known = new Set<string>();
  private pending: Pending[] = [];
  private count = 0;

  /** Takes the incidents of the runs that have `changed`, from before the change and from after it. */
  compare(
    changed: readonly string[] | null,
    before: readonly Incident[],
    after: readonly Incident[],
    now: number,
  ): void {
    const ids = changed && new Set(changed);
    const current = new Map(after.flatMap((one) => namesOf(one).map((name) => [name, one] as const)));
    const latestOf = (incident: Incident): Incident | undefined =>
      ids?.has(incident.run_id) === false
        ? incident
        : namesOf(incident).flatMap((name) => current.get(name) ?? [])[0];

    const waiting = new Set(this.pending.flatMap(({ incident }) => namesOf(incident)));
    const isNew = (incident: Incident): boolean =>
      namesOf(incident).every((name) => !this.known.has(name) && !waiting.has(name));
    for (const incident of before.filter(isNew)) this.remember(incident);

    this.pending = this.pending
      .flatMap(({ incident, since }) => {
        const latest = latestOf(incident);
        return latest
          ? { incident: latest, since: latest.isArriving === incident.isArriving ? since : now }
          : [];
      })
      .concat(after.filter(isNew).map((incident) => ({ incident, since: now })));

    // A link has to follow its event, which moves when an earlier one arrives.
    const revised = this.announcements.map((one) => {
      const latest = latestOf(one.incident);
      return latest === one.incident
        ? one
        : { ...one, incident: latest ?? one.incident, isWithdrawn: !latest };
    });
    if (revised.some((one, at) => one !== this.announcements[at])) this.announcements = revised;
  }

  /** Announces what has stood long enough, given that every change up to this time has been compared. */
  advance(time: number): void {
    const isDue = ({ incident, since }: Pending): boolean =>
      time - since >= (incident.isArriving ? STANDING_WHILE_ARRIVING_MS : STANDING_MS);
    const due = this.pending.filter(isDue).map(({ incident }) => incident);
    if (due.length === 0) return;
    this.pending = this.pending.filter((one) => !isDue(one));
    for (const incident of due) this.remember(incident);
    // The page shows the last few, so the gravest go last.
    const added = due
      .toSorted((a, b) => Number(a.kind === 'violation') - Number(b.kind === 'violation'))
      .map((incident) => ({ number: ++this.count, incident, isWithdrawn: false }));
    this.announcements = [...this.announcements, ...added].slice(-MOST_KEPT);
  }

  private remember(incident: Incident): void {
    for (const name of namesOf(incident)) this.known.add(name);
  }
}
