import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { readBack, useOutbox, withChanges } from '@/components/review/outbox';
import type { StoredAnnotation } from '@/lib/release/browser/database';

/** Every label in this browser, with those that are not yet on disk. */
export function useSavedReviews(): StoredAnnotation[] {
  const { data: stored } = useQuery({ queryKey: ['store', 'saved-labels'], queryFn: readBack });
  const outbox = useOutbox();
  return useMemo(() => withChanges(stored ?? [], outbox), [stored, outbox]);
}
