import type { Batch } from '@/lib/release/ingest/batches';
import { countOf, formatPercent } from '@/lib/text/numbers';
import { showProgress } from './terminal';

const BUCKETS = 256;

/** Buckets come in the order of their hexadecimal names, and fill evenly, so the name says how far the work is. */
export async function* withProgress(stage: string, batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  let runs = 0;
  for await (const batch of batches) {
    yield batch;
    runs += batch.runs.length;
    const share = (Number.parseInt(batch.bucket, 16) + 1) / BUCKETS;
    showProgress(`${stage} ${formatPercent(share, 0)} (${countOf(runs, 'run')})`);
  }
  showProgress('');
}
