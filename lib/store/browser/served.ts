import type { Engine } from '@/lib/store/engine/engine';
import { replayAggregates } from '@/lib/store/release/aggregates';
import { joiningPieces } from '@/lib/store/release/data-files';
import { shardOf } from '@/lib/store/release/layout';
import type { Run } from '@/lib/trace/run';
import { fetchBytes } from './assets';
import { withLibrary } from './client';
import { openPacked } from './open-packed';
import type { Release } from './releases';

/** A run's document, with the user's work on it. Starting a worker takes longer than reading a short run here. */
export async function readDocument(release: Release, id: string): Promise<Run | null> {
  if (release.packed && release.untouched) {
    const packed = await openPacked(release.packed);
    if (!shardOf(packed.manifest.documents, id)?.long) return packed.run(id);
  }
  return withLibrary((library) => library.readRun(release, id));
}

/** Where a release's aggregates are, unless it has none or the user may have changed what they count. */
export function aggregatesUrl({ packed, untouched }: Release): string | null {
  return packed?.aggregates && untouched ? packed.url + packed.aggregates : null;
}

export async function openAggregates(url: string): Promise<Engine> {
  return replayAggregates(await joiningPieces(fetchBytes)(url));
}
