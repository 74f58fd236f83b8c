import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { useRelease } from '@/components/data/release';
import { listReviews } from '@/lib/release/browser/annotations';
import { withRuns } from '@/lib/release/browser/assembly';
import { withTables } from '@/lib/release/browser/coordinator';
import type { Review } from '@/lib/model/annotation';
import { readAliases } from '@/lib/sql/queries/contents';

/** A reviewer's saved labels, without those that were made on another run of the same id. */
export function useOwnReviews(reviewer: string): UseQueryResult<Review[]> {
  const release = useRelease();
  // The labels are read again after every answer, and their runs need not be.
  const [fitting] = useState(() => new Map<string, boolean>());
  const keyOf = ({ run_id, fingerprint }: Review): string =>
    JSON.stringify([release.version, run_id, fingerprint]);

  return useQuery({
    queryKey: ['store', 'reviews by', reviewer, release.version],
    queryFn: async () => {
      const saved = (await listReviews()).filter((review) => review.reviewer === reviewer);
      // A label may name a conversation by a later trace.
      const runOf = saved.length > 0 ? await withTables(release, readAliases, { baseOnly: true }) : null;
      const own = saved.map((review) => ({ ...review, run_id: runOf?.get(review.run_id) ?? review.run_id }));
      const unchecked = own.filter((review) => review.fingerprint && !fitting.has(keyOf(review)));
      if (unchecked.length > 0) {
        const fits = await withRuns(release, (worker, opened) => worker.checkFingerprints(opened, unchecked));
        unchecked.forEach((review, at) => fitting.set(keyOf(review), fits[at] ?? false));
      }
      return own.filter((review) => !review.fingerprint || fitting.get(keyOf(review)));
    },
    gcTime: 0,
  });
}
