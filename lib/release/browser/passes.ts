import { recent } from '@/lib/tasks/recent';
import { serialQueue } from '@/lib/tasks/serial-queue';
import { openRelease } from './assembly';
import type { DerivedBucket } from './facts';
import { allInPool, inGroupsOf, inPool, type PoolOptions } from './pool';
import { withProgress } from './progress';
import type { Release } from './releases';
import type { OpenRelease } from './stored-release';

const BUCKETS_A_TASK = 4;

const enqueue = serialQueue();
const finished = recent<unknown>(4);

/** Resolves once every pass has seen every run of the release. What a closed tab had done is not done again. */
export function finishPasses(listed: Release): Promise<unknown> {
  return finished(listed.version, async () => {
    const release = await openRelease(listed);
    const unfinished = async (): Promise<DerivedBucket[]> =>
      (await inPool((worker) => worker.listDerived(release))).filter(({ level }) => level !== 'whole');
    if ((await unfinished()).length === 0) return;
    // The passes of the version before may still be at work on the same buckets.
    await withProgress(release.id, 'passes', (onProgress) =>
      enqueue(async () => runPasses(release, await unfinished(), { onProgress })),
    );
  });
}

/** Returns how many rows of facts each bucket then has. */
export async function runPasses(
  release: OpenRelease,
  buckets: readonly DerivedBucket[],
  options: PoolOptions,
): Promise<number[]> {
  const groups = inGroupsOf(BUCKETS_A_TASK, buckets);
  return (
    await allInPool(
      groups.map((group) => (worker) => worker.runPasses(release, group)),
      options,
    )
  ).flat();
}
