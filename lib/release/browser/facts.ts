import type { Bucket } from '@/lib/release/ingest/buckets';
import { allRowsOf, type CodedRows, codedRowsOf, rowCountOf } from '@/lib/sql/facts/coded-rows';
import { type Facts, mergeFacts } from '@/lib/sql/facts/encode';
import { ANALYSIS_VERSION } from '@/lib/sql/facts/passes';
import { columnsOf } from '@/lib/sql/facts/schema';
import { allOrNone, database, type FactsLevel } from './database';
import { readLiveChanges } from './live/read-changes';
import { RunFiles } from './run-files';
import { contentOf, type OpenRelease } from './stored-release';
import { storedWorkOn } from './stored-work';

/** A bucket whose facts this browser derives, and how far it has got. */
export interface DerivedBucket {
  bucket: Bucket;
  content: string;
  level: FactsLevel | null;
}

const hasCurrentFacts = ({ packed }: RunFiles): boolean =>
  packed?.manifest.analysis_version === ANALYSIS_VERSION;

/** Those that an import reaches. If the release was packed with another analysis, all. */
export async function listDerived(release: OpenRelease): Promise<DerivedBucket[]> {
  const files = await RunFiles.open(release);
  const buckets = hasCurrentFacts(files) ? Object.keys(files.local).sort() : files.buckets;
  if (buckets.length === 0) return [];
  const keys = await database()
    .then((opened) => opened.getAllKeys('facts'))
    .catch(() => []);
  const kept = new Set(keys.map(String));
  return buckets.map((bucket) => {
    const content = contentOf(files.filesOf(bucket));
    const isKept = (level: FactsLevel): boolean => kept.has(String([content, ANALYSIS_VERSION, level]));
    return { bucket, content, level: (['whole', 'base'] as const).find(isKept) ?? null };
  });
}

async function storedFacts(content: string, level: FactsLevel): Promise<CodedRows | undefined> {
  return database()
    .then((opened) => opened.get('facts', [content, ANALYSIS_VERSION, level]))
    .catch(() => undefined);
}

async function wholeFacts(files: RunFiles, { bucket, content }: DerivedBucket): Promise<CodedRows> {
  const stored = await storedFacts(content, 'whole');
  if (stored) return stored;
  const rows = await codedRowsOf(await files.runsIn(bucket), await files.unmatchedIn(bucket));
  const storing = database().then((opened) => {
    const transaction = opened.transaction('facts', 'readwrite');
    return allOrNone(transaction, [
      () => transaction.store.put(rows, [content, ANALYSIS_VERSION, 'whole']),
      () => transaction.store.delete([content, ANALYSIS_VERSION, 'base']),
    ]);
  });
  // Facts that cannot be stored are only derived again.
  await storing.catch(() => undefined);
  return rows;
}

/** Runs every pass on these buckets, and returns how many rows each then has. */
export async function runPasses(release: OpenRelease, buckets: readonly DerivedBucket[]): Promise<number[]> {
  const files = await RunFiles.open(release);
  return Promise.all(buckets.map(async (bucket) => allRowsOf(await wholeFacts(files, bucket))));
}

export interface LoadedBucket extends DerivedBucket {
  runIds: string[];
  /** Some of its findings belong to no run. */
  hasUnmatched: boolean;
}

/** The facts of these buckets, at their level or a higher one. */
export async function readDerivedFacts(
  release: OpenRelease,
  wanted: readonly DerivedBucket[],
): Promise<{ facts: Facts; buckets: LoadedBucket[] }> {
  const files = await RunFiles.open(release);
  const stored = await Promise.all(wanted.map(({ content, level }) => level && storedFacts(content, level)));
  const pieces: CodedRows[] = [];
  const buckets: LoadedBucket[] = [];
  for (const [at, bucket] of wanted.entries()) {
    const rows = stored[at] ?? (await wholeFacts(files, bucket));
    const width = columnsOf('runs').length;
    const runIds = Array.from(
      { length: rowCountOf(rows, 'runs') },
      (_, row) => rows.values[rows.tables.runs?.[row * width] ?? 0] as string,
    );
    pieces.push(rows);
    const level = stored[at] ? bucket.level : 'whole';
    buckets.push({ ...bucket, level, runIds, hasUnmatched: Boolean(files.filesOf(bucket.bucket).findings) });
  }
  return { facts: mergeFacts(pieces), buckets };
}

/** The facts that a release was packed with. Of another analysis, only the findings count: some belong to no run. */
export async function readPackedFacts(release: OpenRelease): Promise<Facts> {
  const files = await RunFiles.open(release);
  if (!files.packed) return {};
  if (release.packed?.live) return (await readLiveChanges(release.packed, null)).facts;
  if (hasCurrentFacts(files)) return files.packed.facts();
  const { runs, findings } = files.packed.manifest.facts;
  return runs && findings ? { findings: (await files.packed.facts(['findings'])).findings } : {};
}

/** The whole facts of some runs, with the user's work on them. */
export async function readWorkFacts(release: OpenRelease, ids: readonly string[]): Promise<Facts> {
  const pieces: CodedRows[] = [];
  for await (const runs of (await RunFiles.open(release)).runsNamed(ids))
    pieces.push(await codedRowsOf(runs.map(await storedWorkOn(release, runs))));
  return mergeFacts(pieces);
}
