import { createAssembler } from '@/lib/formats/assemble';
import type { Part } from '@/lib/formats/importer';
import { makesRuns } from '@/lib/formats/registry';
import { verdicts } from '@/lib/formats/verdicts';
import { type Bucket, SHARED } from '@/lib/release/ingest/buckets';
import type { ReadSummary } from '@/lib/release/ingest/read-files';
import { partsIn } from './assemble-buckets';
import type { StoredImport } from './database';
import { openPacked } from './open-packed';
import { missingParts, readStoredParts, restoreParts } from './parts';
import {
  hasRuns,
  newLocalRelease,
  type OpenRelease,
  readLocalReleases,
  readRelease,
  type ReleaseAddress,
} from './stored-release';

/** The release on screen. A bundled one is there before the user has chosen anything. */
export type DropTarget = ReleaseAddress & { bundled?: boolean };

/** Reports or task files that were dropped without their traces. */
export interface WaitingImport {
  from: ReleaseAddress;
  entry: StoredImport;
}

type Contents = Pick<ReadSummary, 'hasRuns' | 'formats'>;
type PartsIn = (bucket: Bucket) => Promise<Part[]>;

/** The release that files go into when they are dropped on `target`. With null, they start their own. */
export async function destinationOf(
  added: StoredImport,
  contents: Contents,
  target: ReleaseAddress | null,
): Promise<OpenRelease> {
  const locals = await readLocalReleases();
  const open = target && (await readRelease(target, added.title));

  if (open && contents.hasRuns) {
    // A packed release never takes other runs, and one that only waits hands over what fits them.
    const waiting = (await waitingImports([open])).length;
    if (!open.packed && (waiting === 0 || waiting < open.stored.imports.length)) return open;
  } else if (open) {
    const formats = open.packed && (await openPacked(open.packed)).manifest.formats;
    const isOfFormat = !formats || mayJoin([...contents.formats], new Set(formats));
    const others = locals.filter(({ id }) => id !== open.id);
    // A report goes to its traces, whatever is on screen.
    for (const candidate of isOfFormat ? [open, ...others] : others) {
      await restore(candidate.stored.imports, added.buckets);
      if (await joins(added, (bucket) => partsIn(candidate, bucket))) return candidate;
    }
  }
  return newLocalRelease(added.title, locals);
}

/** What was dropped earlier and belongs to the traces that have now come. */
export async function waitingFor(added: StoredImport, { formats }: Contents): Promise<WaitingImport[]> {
  const arrived: WaitingImport[] = [];
  for (const { ofFormats, ...waiting } of await waitingImports(await readLocalReleases())) {
    if (!mayJoin(ofFormats, formats)) continue;
    if (await joins(waiting.entry, (bucket) => readStoredParts([added], bucket))) arrived.push(waiting);
  }
  return arrived;
}

/** A report belongs to traces of its own format, and a verdict file to those of any. */
function mayJoin(additions: readonly string[], traces: ReadonlySet<string>): boolean {
  return additions.some((format) => format === verdicts.format || traces.has(format));
}

async function waitingImports(
  releases: readonly OpenRelease[],
): Promise<(WaitingImport & { ofFormats: string[] })[]> {
  const found = [];
  for (const { id, stored } of releases.filter((release) => !hasRuns(release))) {
    for (const entry of stored.imports) {
      await restore([entry], entry.buckets);
      const parts = (
        await Promise.all(entry.buckets.map((bucket) => readStoredParts([entry], bucket)))
      ).flat();
      const ofFormats = [...new Set(parts.map(({ format }) => format))];
      if (!parts.some(makesRuns)) found.push({ from: { id, packed: null }, entry, ofFormats });
    }
  }
  return found;
}

async function restore(imports: readonly StoredImport[], buckets: readonly Bucket[]): Promise<void> {
  for (const missing of await missingParts(imports, new Set(buckets))) await restoreParts(missing);
}

/** Whether any of the additions finds its run among the traces. Task files name no run, and so suit any. */
async function joins(additions: StoredImport, traces: PartsIn): Promise<boolean> {
  const named = additions.buckets.filter((bucket) => bucket !== SHARED);
  const assemble = createAssembler([]);

  for (const bucket of named) {
    const added = await readStoredParts([additions], bucket);
    const families = new Set(added.map(({ family }) => family));
    const own = (await traces(bucket)).filter((part) => families.has(part.family) && makesRuns(part));
    if (own.length === 0) continue;
    const alone = assemble(added).unmatched;
    const left = new Set(assemble([...own, ...added]).unmatched.map(({ message }) => message));
    if (alone.length === 0 || alone.some(({ message }) => !left.has(message))) return true;
  }
  return named.length === 0;
}
