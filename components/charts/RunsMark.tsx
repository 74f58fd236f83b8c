import type { ReactNode } from 'react';
import { filterParams, type RunFilter } from '@/lib/sql/queries/filter';
import { LinkedMark, type LinkedMarkProps } from './LinkedMark';

/** A mark in a chart that leads to its runs. */
export function RunsMark({ runs, ...mark }: LinkedMarkProps & { runs: RunFilter }): ReactNode {
  return <LinkedMark {...mark} view="runs" params={filterParams(runs)} />;
}
