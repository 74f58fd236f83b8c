import { useMemo } from 'react';
import { useParams } from '@/components/view/location';
import { RUNS } from '@/components/view/params';
import { parseQuery, type Phrase } from '@/lib/search/query';

/** What the URL's search asks for. It goes along from the list to each of its runs. */
export function usePhrases(): Phrase[] {
  const search = useParams(RUNS).q;
  return useMemo(() => parseQuery(search), [search]);
}
