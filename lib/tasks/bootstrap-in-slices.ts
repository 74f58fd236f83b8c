import { type Alike, countSampled, drawRatios } from '@/lib/stats/bootstrap';
import { MOST_TASKS_KEPT } from '@/lib/stats/resamples';
import { mapSliced } from './sliced';

/** Draws a bootstrap in slices where that can take seconds. Smaller ones share their resamples, and so must not pause. */
export async function bootstrapInSlices(counts: readonly Alike[]): Promise<Float64Array[] | undefined> {
  return countSampled(counts) > MOST_TASKS_KEPT
    ? mapSliced(drawRatios(counts), (ratios) => ratios)
    : undefined;
}
