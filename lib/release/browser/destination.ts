import { createAssembler } from '@/lib/formats/assemble';
import type { Part } from '@/lib/formats/importer';
import { makesRuns } from '@/lib/formats/registry';
import { partsFrom } from '@/lib/release/ingest/analyst';
import { type Bucket, SHARED } from '@/lib/release/ingest/buckets';
import type { Intake } from '@/lib/release/ingest/intake';
import { readChunks, type Spool } from '@/lib/release/ingest/spool';
import { LOCAL_PREFIX, slugOf, unusedId } from '@/lib/release/packed/naming';
import { database, type StoredImport } from './database';
import { documentsOf } from './documents';
import { localReleases } from './releases';
import { type ReleaseAddress, Shelf } from './shelf';

/** The release on screen. A bundled one is there before the user has chosen anything. */
export type DropTarget = ReleaseAddress & { bundled?: boolean };

/** Reports or task files that were dropped without their traces. */
export interface WaitingImport {
  from: ReleaseAddress;
  entry: StoredImport;
}

type PartsIn = (bucket: Bucket) => Promise<Part[]>;

/** Newest first. */
export async function localShelves(): Promise<Shelf[]> {
  return localReleases(await (await database()).getAll('releases')).map((stored) => new Shelf(null, stored));
}

/** The release that files go into when they are dropped on `open`. With null, they start their own. */
export async function destinationOf(
  intake: Intake,
  spool: Spool,
  open: ReleaseAddress | null,
  title: string,
): Promise<Shelf> {
  const locals = await localShelves();
  const shelf = open && (await Shelf.open(open, title));

  if (shelf && intake.hasRuns) {
    // A packed release never takes other runs, and one that only waits hands over what fits them.
    const waiting = (await waitingImports([shelf])).length;
    if (!shelf.packed && (waiting === 0 || waiting < shelf.stored.imports.length)) return shelf;
  } else if (shelf) {
    const isOfFormat = shelf.packed?.manifest.formats.some((format) => intake.formats.has(format)) ?? true;
    const others = locals.filter(({ id }) => id !== shelf.id);
    // A report goes to its traces, whatever is on screen.
    for (const candidate of isOfFormat ? [shelf, ...others] : others) {
      const traces: PartsIn = async (bucket) => partsFrom(await candidate.sourceOf(bucket));
      if (await joins(spool.buckets, (bucket) => spool.read(bucket), traces)) return candidate;
    }
  }

  const id = unusedId(
    LOCAL_PREFIX + slugOf(title),
    locals.map((release) => release.id),
  );
  return Shelf.open({ id, packed: null }, title);
}

/** What was dropped earlier and belongs to the traces that have now come. */
export async function waitingFor({ formats }: Intake, spool: Spool): Promise<WaitingImport[]> {
  const arrived: WaitingImport[] = [];
  for (const { partsIn, ofFormats, ...waiting } of await waitingImports(await localShelves())) {
    if (![...ofFormats].some((format) => formats.has(format))) continue;
    if (await joins(waiting.entry.buckets, partsIn, (bucket) => spool.read(bucket))) arrived.push(waiting);
  }
  return arrived;
}

async function waitingImports(
  shelves: readonly Shelf[],
): Promise<(WaitingImport & { partsIn: PartsIn; ofFormats: Set<string> })[]> {
  const found = [];
  for (const { id, stored } of shelves.filter(({ hasRuns }) => !hasRuns)) {
    for (const entry of stored.imports) {
      const partsIn: PartsIn = async (bucket) => readChunks(await documentsOf(entry.id).read(bucket));
      const parts = (await Promise.all(entry.buckets.map(partsIn))).flat();
      const ofFormats = new Set(parts.map(({ format }) => format));
      if (!parts.some(makesRuns)) found.push({ from: { id, packed: null }, entry, partsIn, ofFormats });
    }
  }
  return found;
}

/** Whether any of the additions finds its run among the traces. Task files name no run, and so suit any. */
async function joins(buckets: Iterable<Bucket>, additions: PartsIn, traces: PartsIn): Promise<boolean> {
  const named = [...buckets].filter((bucket) => bucket !== SHARED);
  const assemble = createAssembler([]);

  for (const bucket of named) {
    const added = await additions(bucket);
    const families = new Set(added.map(({ family }) => family));
    const own = (await traces(bucket)).filter((part) => families.has(part.family) && makesRuns(part));
    if (own.length === 0) continue;
    const alone = assemble(added).unmatched;
    const left = new Set(assemble([...own, ...added]).unmatched.map(({ message }) => message));
    if (alone.length === 0 || alone.some(({ message }) => !left.has(message))) return true;
  }
  return named.length === 0;
}
