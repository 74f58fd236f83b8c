import { useQuery } from '@tanstack/react-query';
import type { StoredAnnotation } from '@/lib/store/browser/database';
import { listAnnotations } from '@/lib/store/browser/annotations';

export function useSavedReviews(): StoredAnnotation[] {
  return useQuery({ queryKey: ['store', 'saved-labels'], queryFn: () => listAnnotations() }).data ?? [];
}
