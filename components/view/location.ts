import { createLoader, type inferParserType, type ParserMap } from 'nuqs/server';
import { createContext, use, useSyncExternalStore } from 'react';
import { type Params, RUNS, SHELL, type VIEWS } from './params';

export type ViewName = (typeof VIEWS)[number];

const NAVIGATED = 'hoplens:navigated';

function subscribe(onChange: () => void): () => void {
  const events = ['popstate', NAVIGATED];
  for (const name of events) window.addEventListener(name, onChange);
  return () => events.forEach((name) => window.removeEventListener(name, onChange));
}

// A long run's page has hundreds of links, and they share one reading of the URL. nuqs's hooks would each make
// their own, and would write the URL only after a delay.
let latest = { text: '', search: new URLSearchParams() };
const NO_SEARCH = latest.search;
const readings = new WeakMap<URLSearchParams, Map<ParserMap, unknown>>();

/** React cannot pause an update from the URL. A part with many links can be given a deferred query here instead. */
export const DeferredSearch = createContext<URLSearchParams | null>(null);

/** The query as it is now, which a held key changes faster than React draws. */
export function currentSearchParams(): URLSearchParams {
  const text = window.location.search;
  if (text !== latest.text) {
    const search = new URLSearchParams(text);
    // Someone who pastes the id that a command printed means that run's page.
    if (search.has('run') && !search.has('view')) search.set('view', 'run');
    latest = { text, search };
    readings.set(search, new Map());
  }
  return latest.search;
}

/** The URL's query, which holds the whole view. It is shared, so change only a copy. */
export function useSearchParams(): URLSearchParams {
  const deferred = use(DeferredSearch);
  return useSyncExternalStore(subscribe, deferred ? () => deferred : currentSearchParams, () => NO_SEARCH);
}

export function readParams<Screen extends ParserMap>(
  screen: Screen,
  search: URLSearchParams,
): inferParserType<Screen> {
  const read = readings.get(search);
  if (!read) return createLoader(screen)(search);
  if (!read.has(screen)) read.set(screen, createLoader(screen)(search));
  return read.get(screen) as inferParserType<Screen>;
}

/** The parameters of one of the screens in `params.ts`. */
export function useParams<Screen extends ParserMap>(screen: Screen): inferParserType<Screen> {
  return readParams(screen, useSearchParams());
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

/** The address of another view. Within a release, the way of counting losses and the list's columns hold on every screen. */
export function viewHref(current: URLSearchParams, view: ViewName, params: Params = {}): string {
  const { release, basis, labels } = readParams(SHELL, current);
  const { columns, widths } = readParams(RUNS, current);
  const start = { release, view: view === 'overview' ? null : view };
  const kept = 'release' in params ? {} : { basis, labels, columns, widths };
  return changedHref(new URLSearchParams(), { ...start, ...kept, ...params });
}

export function navigate(href: string, { replace = false } = {}): void {
  if (href === window.location.search) return;
  const left = readParams(SHELL, currentSearchParams());
  // Given any state but its own, Next's router would draw the whole page a second time.
  window.history[replace ? 'replaceState' : 'pushState'](window.history.state, '', href);
  const { view, run } = readParams(SHELL, currentSearchParams());
  if (view !== left.view || run !== left.run) window.scrollTo(0, 0);
  window.dispatchEvent(new Event(NAVIGATED));
}

/** Changes parameters of the current view. */
export function setParams(changes: Params, options?: { replace?: boolean }): void {
  navigate(changedHref(currentSearchParams(), changes), options);
}
