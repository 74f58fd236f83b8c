import { type QueryClient, useQuery } from '@tanstack/react-query';
import type { ComponentType, ReactNode } from 'react';
import { loadCode } from '@/lib/workers/assets';
import { ErrorText, Loading, Notice, TryAgain } from './Notice';

interface LazyOptions {
  /** It is a form, and must be ready when a key or a click asks for it. */
  preload?: boolean;
  /** The screen does without it, until it is there. */
  optional?: boolean;
  /** It is one panel of a screen, and fails by itself. */
  part?: boolean;
}

let components = 0;
const preloads: ((client: QueryClient) => Promise<void>)[] = [];

/** For when the first screen has painted. */
export function preloadCode(client: QueryClient): void {
  for (const preload of preloads) void preload(client);
}

/** A component whose code the page starts without. React's `lazy` would remember a failure until the next reload. */
export function lazyComponent<Props extends object>(
  load: () => Promise<ComponentType<Props>>,
  { preload, optional, part }: LazyOptions = {},
): ComponentType<Props> {
  const query = {
    queryKey: ['code', components++],
    queryFn: () => loadCode('Its code', load),
    gcTime: Infinity,
  };
  if (preload) preloads.push((client) => client.prefetchQuery(query));
  return function Lazy(props: Props): ReactNode {
    const { data: Loaded, error } = useQuery(query);
    if (Loaded) return <Loaded {...props} />;
    if (optional) return null;
    if (!error) return part ? <div aria-busy /> : <Loading>Loading…</Loading>;
    const name = preload ? 'form' : part ? 'part' : 'screen';
    return (
      <Notice page={name === 'screen'} tone="error" title={`This ${name} could not be shown.`}>
        <ErrorText error={error} /> <TryAgain />
      </Notice>
    );
  };
}
