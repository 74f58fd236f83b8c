import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { Link } from '@/components/view/Link';
import { facetNamed } from '@/lib/sql/queries/facets';
import { type RunFilter, SEARCH_PARAM, SUBSET_PARAM } from '@/lib/sql/queries/filter';
import { limitFacetNamed } from '@/lib/sql/queries/limit-facets';
import { readWordings } from '@/lib/sql/queries/limits';
import { visible } from '@/lib/text/visible';
import { limitName } from './LimitWords';
import { useRelease } from './release';
import { tablesQuery } from './useTables';
import { valueName } from './wording';

/**
 * Names the values of facets. The URL holds a limit's words as a digest, so those are looked up:
 * the wordings given, or all for an empty list.
 */
export function useValueNames(wordings: string[] | undefined): (facet: string, value: string) => string {
  const { data } = useQuery({
    ...tablesQuery(useRelease(), readWordings, wordings),
    enabled: wordings !== undefined,
    placeholderData: (previous) => previous,
  });
  const names = useMemo(
    () => new Map(data?.map((one) => [one.wording, `${one.guessed ? 'Guess: ' : ''}${limitName(one, 200)}`])),
    [data],
  );
  return (facet, value) =>
    facet === 'limit_wording'
      ? (names.get(value) ?? (data ? 'words that no run has' : '…'))
      : valueName(facet, value);
}

/** The filter in words. Each part is a link that removes it. */
export function ChosenFilters({
  chosen,
  subset,
  search,
}: Pick<RunFilter, 'chosen' | 'subset' | 'search'>): ReactNode {
  const nameOf = useValueNames(chosen.limit_wording);
  const parts = Object.entries(chosen).map(([name, values]) => ({
    name,
    text: `${visible((facetNamed(name) ?? limitFacetNamed(name))?.title ?? name)}: ${values.map((value) => nameOf(name, value)).join(' or ')}`,
  }));
  if (search) parts.unshift({ name: SEARCH_PARAM, text: `Text: ${visible(search)}` });
  if (subset) parts.unshift({ name: SUBSET_PARAM, text: visible(subset.title) });
  if (parts.length === 0) return null;
  return (
    <ul aria-label="Filters in use" className="flex min-w-0 flex-wrap items-center gap-1.5">
      {parts.map(({ name, text }) => (
        <li key={name} className="min-w-0">
          <Link
            params={{ [name]: null }}
            aria-label={`Remove filter ${text}`}
            className="flex gap-1.5 rounded-sm bg-selected px-2 py-1"
          >
            <span className="line-clamp-3 wrap-anywhere">{text}</span> ×
          </Link>
        </li>
      ))}
      {parts.length > 1 && (
        <li>
          <Link params={Object.fromEntries(parts.map(({ name }) => [name, null]))} className="link">
            Clear all
          </Link>
        </li>
      )}
    </ul>
  );
}
