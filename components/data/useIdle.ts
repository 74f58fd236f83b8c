import { useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';

/** The queries that the first screen may be waiting for. */
const FIRST_PAINT = ['code', 'aggregates', 'analysis'];

let reached = false;

/** False until the tab has first painted and has time to spare. DuckDB's start waits for this, as it would slow that paint. */
export function useIdle(): boolean {
  const client = useQueryClient();
  const [idle, setIdle] = useState(reached);

  useEffect(() => {
    const check = (): void => {
      reached ||= FIRST_PAINT.every((key) => client.isFetching({ queryKey: [key] }) === 0);
      if (reached) setIdle(true);
      else whenIdle(check);
    };
    if (!idle) whenIdle(check);
  }, [client, idle]);
  return idle;
}

export function whenIdle(callback: () => void): void {
  // Safari has no idle callback.
  if (typeof requestIdleCallback === 'function') requestIdleCallback(() => callback(), { timeout: 1000 });
  else setTimeout(callback, 100);
}
