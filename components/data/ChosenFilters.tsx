import type { ReactNode } from 'react';
import { Link } from '@/components/view/Link';
import { facetNamed } from '@/lib/sql/queries/facets';
import { type RunFilter, SEARCH_PARAM, SUBSET_PARAM } from '@/lib/sql/queries/filter';
import { limitFacetNamed } from '@/lib/sql/queries/limit-facets';
import { visible } from '@/lib/text/visible';
import { useValueNames } from './useValueNames';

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
            <span className={name === SUBSET_PARAM ? 'line-clamp-3 wrap-anywhere' : 'max-w-80 truncate'}>
              {text}
            </span>{' '}
            ×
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
