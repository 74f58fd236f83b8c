'use client';

import { QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { onStoreChange } from '@/lib/release/browser/changes';
import { isGone } from '@/lib/release/browser/fetch-bytes';
import { Shell } from './Shell';

function createClient(): QueryClient {
  // Answers come from this machine, and change only when the store does.
  const local = { networkMode: 'always', retry: false } as const;
  // A file goes when its site is published again, and the catalogue then leads to the new version.
  const onError = (error: Error): void => {
    if (isGone(error))
      void client.invalidateQueries({ queryKey: ['store', 'releases'] }, { cancelRefetch: false });
  };
  const client = new QueryClient({
    queryCache: new QueryCache({ onError }),
    defaultOptions: {
      queries: { ...local, staleTime: Infinity, gcTime: 60_000, structuralSharing: false },
      mutations: local,
    },
  });
  return client;
}

export function App(): ReactNode {
  const [client] = useState(createClient);
  useEffect(() => onStoreChange(() => void client.invalidateQueries({ queryKey: ['store'] })), [client]);
  return (
    <QueryClientProvider client={client}>
      <Shell />
    </QueryClientProvider>
  );
}
