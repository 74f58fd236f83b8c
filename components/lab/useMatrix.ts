import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { type MatrixResult, runMatrix } from '@/lib/matrix';
import type { AXES } from '@/lib/demo/northstar/cells';
import { northstarMatrix } from '@/lib/demo/northstar/matrix';
import type { Switches } from './address';

export interface Experiment extends MatrixResult<typeof AXES> {
  /** What it ran under. While the next one runs, these lag behind the URL. */
  switches: Switches;
}

export function useMatrix(switches: Switches): UseQueryResult<Experiment> {
  return useQuery({
    queryKey: ['lab', 'matrix', switches],
    queryFn: async () => ({ switches, ...(await runMatrix(northstarMatrix(switches))) }),
    placeholderData: keepPreviousData,
  });
}
