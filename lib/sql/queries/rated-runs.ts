import type { Contents } from './contents';
import { SIMULATED } from './facets';
import { narrowed, type RunFilter } from './filter';

export const isMixed = ({ runs, simulated }: Contents): boolean => simulated > 0 && simulated < runs;

/**
 * The runs that a chart's rates count: not the failed ones, unless they are asked for, and never real and simulated
 * ones together. It is a filter, so that a bar and the list behind it agree.
 */
export function ratedRuns(contents: Contents, filter: RunFilter, keepFailed = false): RunFilter {
  const { status, [SIMULATED]: data } = filter.chosen;
  return narrowed(filter, {
    ...(contents.failed > 0 && !keepFailed && !status && { status: ['ok'] }),
    ...(isMixed(contents) && data?.length !== 1 && { [SIMULATED]: ['real'] }),
  });
}
