import { proxy } from 'comlink';
import { shardOf } from '@/lib/release/packed/layout';
import type { Run } from '@/lib/model/run';
import { ENGINE_FILES } from './assets';
import { lazyWorker } from './worker';
import { openPacked } from './open-packed';
import { type Piece, putTogether } from './pieces';
import type { Release } from './releases';
import type { SendRun } from './run.worker';

/** Runs have a worker of their own, so that opening one never waits for a release's facts. */
const reader = lazyWorker<SendRun>(ENGINE_FILES.runWorker);

export const startRunReader = reader.start;

/** A run's document, with the user's work on it. */
export async function readDocument(release: Release, id: string): Promise<Run | null> {
  // Starting a worker takes longer than reading a short run here.
  if (release.packed && release.untouched) {
    const packed = await openPacked(release.packed);
    if (!shardOf(packed.manifest.documents, id)?.long) return packed.run(id);
  }
  const pieces: Piece[] = [];
  const receive = proxy((piece: Piece) => pieces.push(piece));
  return putTogether(await reader.call((sendRun) => sendRun(release, id, receive)), pieces);
}
