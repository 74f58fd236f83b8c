import { useIsFetching } from '@tanstack/react-query';
import { type ReactNode, use } from 'react';
import { AggregatesContext } from '@/components/data/useTables';

/** Stands until DuckDB has given every figure that was painted from the aggregates. */
export function RecountNote(): ReactNode {
  const aggregates = use(AggregatesContext);
  const counting = useIsFetching({ queryKey: ['tables'] }) > 0;
  if (!aggregates || (aggregates.recounting && !counting)) return null;
  return <span className="ml-auto text-xs text-muted">Counting in this browser…</span>;
}
