import { useMemo } from 'react';
import { useParams } from '@/components/view/location';
import { parseQuery, type Phrase } from '@/lib/release/search/query';
import { SEARCH_PARAM } from '@/lib/sql/queries/filter';

/** What the URL's search asks for. It goes along from the list to each of its runs. */
export function usePhrases(): Phrase[] {
  const search = useParams().get(SEARCH_PARAM) ?? '';
  return useMemo(() => parseQuery(search), [search]);
}
