import { useQuery } from '@tanstack/react-query';
import type { ComponentType, ReactNode } from 'react';
import { ErrorText, Loading, Notice } from '@/components/ui/Notice';
import { TryAgain } from '@/components/ui/TryAgain';
import { loadCode } from '@/lib/workers/assets';

let screens = 0;

/** A screen whose code loads when it is first shown. React's `lazy` would remember a failure until the next reload. */
export function lazyScreen(load: () => Promise<ComponentType>): ComponentType {
  const query = {
    queryKey: ['screen', screens++],
    queryFn: () => loadCode('Its code', load),
    gcTime: Infinity,
  };
  return function LazyScreen(): ReactNode {
    const { data: Loaded, error } = useQuery(query);
    if (Loaded) return <Loaded />;
    if (!error) return <Loading>Loading…</Loading>;
    return (
      <Notice page tone="error" title="This screen could not be shown.">
        <ErrorText error={error} /> <TryAgain />
      </Notice>
    );
  };
}
