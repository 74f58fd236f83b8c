import { useSyncExternalStore } from 'react';

export type ViewName =
  'overview' | 'runs' | 'run' | 'compare' | 'tables' | 'review' | 'learn' | 'lab' | 'sql' | 'policies';

/** Query parameters to set. A list repeats its name; null and undefined remove it. */
export type Params = Record<string, string | number | readonly string[] | null | undefined>;

const NAVIGATED = 'hoplens:navigated';

function subscribe(onChange: () => void): () => void {
  const events = ['popstate', NAVIGATED];
  for (const name of events) window.addEventListener(name, onChange);
  return () => events.forEach((name) => window.removeEventListener(name, onChange));
}

let latest = { search: '', params: new URLSearchParams() };
const NO_PARAMS = latest.params;

// A long run's page has hundreds of links, and they share one reading of the URL.
function currentParams(): URLSearchParams {
  const { search } = window.location;
  if (search !== latest.search) latest = { search, params: new URLSearchParams(search) };
  return latest.params;
}

/** The URL's query, which holds the whole view. It is shared, so change only a copy. */
export function useParams(): URLSearchParams {
  return useSyncExternalStore(subscribe, currentParams, () => NO_PARAMS);
}

/** The address of the current view with some parameters changed. */
export function changedHref(current: URLSearchParams, changes: Params): string {
  const next = new URLSearchParams(current);
  for (const [name, value] of Object.entries(changes)) {
    next.delete(name);
    for (const item of [value ?? []].flat()) next.append(name, String(item));
  }
  return `?${next.toString()}`;
}

/** The address of another view. Within a release, one way of counting losses holds on every screen. */
export function viewHref(current: URLSearchParams, view: ViewName, params: Params = {}): string {
  const start = { release: current.get('release'), view: view === 'overview' ? null : view };
  const lens = 'release' in params ? {} : { basis: current.get('basis'), labels: current.get('labels') };
  return changedHref(new URLSearchParams(), { ...start, ...lens, ...params });
}

export function navigate(href: string, { replace = false } = {}): void {
  const screenOf = (search: string): string => {
    const params = new URLSearchParams(search);
    return JSON.stringify([params.get('view'), params.get('run')]);
  };
  const { search } = window.location;
  if (href === search) return;
  // Given any state but its own, Next's router would draw the whole page a second time.
  window.history[replace ? 'replaceState' : 'pushState'](window.history.state, '', href);
  if (screenOf(href) !== screenOf(search)) window.scrollTo(0, 0);
  window.dispatchEvent(new Event(NAVIGATED));
}

/** Changes parameters of the current view. */
export function setParams(changes: Params, options?: { replace?: boolean }): void {
  navigate(changedHref(new URLSearchParams(window.location.search), changes), options);
}
