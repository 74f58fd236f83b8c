import type { ReactNode } from 'react';
import { EVERYWHERE } from '@/components/keys/bindings';
import { useKeys } from '@/components/keys/useKeys';
import { usePolicies } from '@/components/policy/usePolicies';
import { Link } from '@/components/view/Link';
import { navigate, useParams, useSearchParams, viewHref, type ViewName } from '@/components/view/location';
import { type Params, SHELL } from '@/components/view/params';
import { chosenIn, SEARCH_PARAM, SUBSET_PARAM } from '@/lib/sql/queries/filter';

const PAGES: { view: ViewName; title: string; letter: string; covers?: string[] }[] = [
  { view: 'overview', title: 'Overview', letter: 'o' },
  { view: 'runs', title: 'Runs', letter: 'r', covers: ['run', 'compare'] },
  { view: 'tables', title: 'Tables', letter: 't' },
  { view: 'review', title: 'Review', letter: 'v' },
  { view: 'learn', title: 'Learn', letter: 'l' },
  { view: 'lab', title: 'Lab', letter: 'b' },
  { view: 'sql', title: 'SQL', letter: 's' },
  { view: 'policies', title: 'Policies', letter: 'p' },
];

/** What narrows and orders the runs. A screen that has no use for some of it still hands it on. */
function filtersIn(params: URLSearchParams): Params {
  const ofList = [SEARCH_PARAM, SUBSET_PARAM, 'sort'].map((name) => [name, params.get(name)] as const);
  return { ...chosenIn(params), ...Object.fromEntries(ofList) };
}

export function Navigation(): ReactNode {
  const params = useSearchParams();
  const current = useParams(SHELL).view;
  const hasPolicies = Boolean(usePolicies().data?.length);
  const pages = PAGES.filter(({ view }) => view !== 'policies' || hasPolicies || view === current);
  const filters = filtersIn(params);
  useKeys(
    pages.map(({ view, title, letter }) => ({
      key: `g ${letter}`,
      does: `Go to ${title}`,
      press: () => navigate(viewHref(params, view, filters)),
    })),
    EVERYWHERE,
  );
  return (
    <nav aria-label="Main" className="flex flex-wrap justify-between gap-x-2 max-sm:w-full sm:gap-x-4">
      {pages.map(({ view, title, covers }) => (
        <Link
          key={view}
          view={view}
          params={filters}
          aria-current={view === current || covers?.includes(current) ? 'page' : undefined}
          className="border-b-2 border-transparent py-1 text-muted hover:text-ink aria-[current]:border-accent aria-[current]:text-ink"
        >
          {title}
        </Link>
      ))}
    </nav>
  );
}
