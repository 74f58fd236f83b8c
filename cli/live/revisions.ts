import { randomBytes } from 'node:crypto';
import { inflateRawSync } from 'node:zlib';
import { digest, familyOfRun } from '@/lib/model/id';
import { RELEASE_FORMAT_VERSION, RUNS_FOLDER } from '@/lib/model/release';
import { type Bucket, bucketOfRun } from '@/lib/release/ingest/buckets';
import type { LiveChanges, LiveStatus } from '@/lib/release/live/protocol';
import type { About } from '@/lib/release/packed/about';
import { type Shard, SHARD_CHARACTERS } from '@/lib/release/packed/packed-documents';
import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { compareText, groupBy } from '@/lib/text/order';
import type { LiveRun, Update } from './live-runs';

/** A page may go on reading a revision that has been replaced. A hidden tab asks for the latest only once a minute. */
const KEPT_MS = 90_000;

/** With the number of the revision that brought it. */
type Dated<Item> = Item & { since: number };
type BucketRuns = ReadonlyMap<string, Dated<LiveRun>>;

/** It shares with the one before it every bucket that has not changed. */
interface Revision {
  number: number;
  began: number;
  buckets: ReadonlyMap<Bucket, BucketRuns>;
  unmatched?: Dated<NonNullable<Update['unmatched']>>;
}

/** The last revisions of a live release, as the files that the page asks for. An unknown revision stands for the latest. */
export class Revisions {
  /** Tells these from the revisions of an earlier start, which an open page may have. */
  private readonly session = randomBytes(4).toString('hex');
  private latest: Revision = { number: 0, began: 0, buckets: new Map() };
  private kept = [this.latest];
  /** By id, the last revision in which a run went. */
  private readonly gone = new Map<string, number>();
  private readonly shards = new WeakMap<BucketRuns, { shard: Shard; runs: LiveRun[] }[]>();

  add({ runs, gone, unmatched }: Update): void {
    const [since, began] = [this.latest.number + 1, performance.now()];
    const buckets = new Map(this.latest.buckets);
    const byId = new Map(runs.map((run) => [run.id, { ...run, since }]));
    for (const [bucket, ids] of groupBy([...gone, ...byId.keys()], bucketOfRun)) {
      const members = new Map(buckets.get(bucket));
      for (const id of ids) {
        const run = byId.get(id);
        if (run) members.set(id, run);
        else members.delete(id);
      }
      buckets.set(bucket, members);
    }
    for (const id of gone) this.gone.set(id, since);
    this.latest = {
      number: since,
      began,
      buckets,
      unmatched: unmatched ? { ...unmatched, since } : this.latest.unmatched,
    };
    this.kept = [
      ...this.kept.filter((_, at) => began - (this.kept[at + 1]?.began ?? began) < KEPT_MS),
      this.latest,
    ];
  }

  status(since: string | null): Omit<LiveStatus, 'share' | 'isCollecting'> {
    const [{ number, buckets, unmatched }, known] = [this.latest, this.numberOf(since)];
    const changes =
      known !== null && known < number ? this.changedIn(this.latest, known) : { runs: [], gone: [] };
    return {
      revision: number > 0 ? `${this.session}-${number}` : null,
      runs: [...buckets.values()].reduce((sum, { size }) => sum + size, 0),
      unmatched: unmatched?.first ?? null,
      changed:
        known === null
          ? null
          : changes.runs.flatMap(({ id, aliases }) => [id, ...aliases]).concat(changes.gone),
    };
  }

  /** `LiveChanges`, as JSON. */
  changes(since: string | null, until: string | null): Buffer {
    const [revision, known] = [this.named(until), this.numberOf(since)];
    const isWhole = known === null || known > revision.number;
    const { runs, gone } = this.changedIn(revision, isWhole ? 0 : known);
    const unmatched =
      revision.unmatched && (isWhole || revision.unmatched.since > known) ? [revision.unmatched] : [];
    const head: Omit<LiveChanges, 'rows'> = {
      isWhole,
      outdated: isWhole ? [] : runs.map(({ id }) => id).concat(gone),
      hasUnmatched: unmatched.length > 0,
    };
    const pieces = [...runs, ...unmatched].flatMap(({ rows }) => [Buffer.from(','), inflateRawSync(rows)]);
    const opening = `${JSON.stringify(head).slice(0, -1)},"rows":[`;
    return Buffer.concat([Buffer.from(opening), ...pieces.slice(1), Buffer.from(']}')]);
  }

  /** That of a packed release, without facts or a search index. */
  manifest(about: About, revision: string): object {
    const { buckets } = this.named(revision);
    const filled = [...buckets].filter(([, runs]) => runs.size > 0);
    const runs = filled.flatMap(([, members]) => [...members.values()]);
    const documents = filled.map(([bucket, members]) => [
      bucket,
      this.shardsOf(bucket, members).map(({ shard }) => shard),
    ]);
    return {
      ...about,
      hoplens_release: RELEASE_FORMAT_VERSION,
      analysis_version: ANALYSIS_VERSION,
      revision,
      run_count: runs.length,
      formats: [...new Set(runs.map(({ format }) => format))].sort(),
      facts: {},
      documents: Object.fromEntries(documents) as object,
    };
  }

  /** A file of runs that a manifest has named. */
  runFile(path: string): Buffer | undefined {
    const bucket = path.slice(RUNS_FOLDER.length).split('-')[0] ?? '';
    for (const { buckets } of this.kept.toReversed()) {
      const members = buckets.get(bucket);
      const found = members && this.shardsOf(bucket, members).find(({ shard }) => shard.file === path);
      if (found) return Buffer.concat(found.runs.map(({ document }) => inflateRawSync(document)));
    }
    return undefined;
  }

  private numberOf(revision: string | null): number | null {
    const [session, number] = revision?.split('-') ?? [];
    return session === this.session ? Number(number) || null : null;
  }

  private named(revision: string | null): Revision {
    const wanted = this.numberOf(revision);
    return this.kept.find(({ number }) => number === wanted) ?? this.latest;
  }

  private changedIn({ buckets }: Revision, known: number): { runs: LiveRun[]; gone: string[] } {
    return {
      runs: [...buckets.values()].flatMap((members) =>
        [...members.values()].filter(({ since }) => since > known),
      ),
      gone: [...this.gone].flatMap(([id, since]) =>
        since > known && !buckets.get(bucketOfRun(id))?.has(id) ? id : [],
      ),
    };
  }

  private shardsOf(bucket: Bucket, members: BucketRuns): { shard: Shard; runs: LiveRun[] }[] {
    const known = this.shards.get(members);
    if (known) return known;
    const groups: LiveRun[][] = [];
    let size = Infinity;
    for (const run of [...members.values()].sort((a, b) => compareText(a.id, b.id))) {
      size += run.characters;
      if (size <= SHARD_CHARACTERS) groups.at(-1)?.push(run);
      else {
        groups.push([run]);
        size = run.characters;
      }
    }
    const shards = groups.map((runs) => {
      const file = `${RUNS_FOLDER}${bucket}-${digest(runs.map(({ hash }) => hash).join(), 16)}.jsonl`;
      const aliases = [...new Set(runs.flatMap((run) => run.aliases.map(familyOfRun)))];
      return { shard: { from: runs[0]?.id ?? '', file, ...(aliases.length > 0 && { aliases }) }, runs };
    });
    this.shards.set(members, shards);
    return shards;
  }
}
