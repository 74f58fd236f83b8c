import { useIsFetching } from '@tanstack/react-query';
import { type ReactNode, use } from 'react';
import { AggregatesContext } from './useTables';

/** Stands until DuckDB has given every figure that was painted from the aggregates. */
export function RecountNote(): ReactNode {
  const aggregates = use(AggregatesContext);
  const counting = useIsFetching({ queryKey: ['tables'] }) > 0;
  if (!aggregates || (aggregates.recounting && !counting)) return null;
  // It takes no room, so that the bars do not move from under the pointer when it goes.
  return (
    <span
      className={`absolute top-full right-0 pt-0.5 text-xs ${aggregates.predatesWork ? 'font-semibold text-alarm' : 'text-muted'}`}
    >
      {aggregates.predatesWork && 'Not final: your labels and policies are not in yet. '}
      Counting in this browser…
    </span>
  );
}
