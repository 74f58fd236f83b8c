import { bucketOfRun } from '@/lib/release/ingest/buckets';
import { groupBy } from '@/lib/text/order';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { listAnnotations, saveAnnotations } from './annotations';
import type { Shelf } from './shelf';

/**
 * A label file need not say which "run-1" it means, but the browser keeps its labels for every release.
 * So each is tied to the first run of that id that it meets, and leaves any other alone.
 */
export async function bindAnnotations(shelf: Shelf): Promise<void> {
  const unbound = (await listAnnotations()).filter(({ fingerprint }) => fingerprint === null);
  const byRun = groupBy(unbound, ({ run_id }) => run_id);
  for (const [bucket, ids] of groupBy(byRun.keys(), bucketOfRun)) {
    const bound = (await shelf.runs(bucket, ids)).flatMap((run) => {
      const fingerprint = fingerprintOf(run);
      return (byRun.get(run.id) ?? []).map((annotation) => ({ ...annotation, fingerprint }));
    });
    if (bound.length > 0) await saveAnnotations(bound, { exported: true });
  }
}
