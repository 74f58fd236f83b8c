import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Analysis } from '@/lib/analysis/analyse';
import type { Release } from '@/lib/release/browser/releases';
import { analyseRun, type RunSource } from '@/lib/release/browser/run-reader';
import { useRelease } from './release';

/** A run's analysis, and where to ask for more of it. */
export interface AnalysedRun {
  analysis: Analysis;
  source: RunSource;
}

/** Null if the release has no such run. */
export async function analysedRun(source: RunSource): Promise<AnalysedRun | null> {
  const analysis = await analyseRun(source);
  return analysis && { analysis, source };
}

export const analysisKey = (release: Release, id: string): string[] => [
  'analysis',
  release.version,
  release.workVersion,
  id,
];

/** It waits for neither DuckDB nor the release's passes. */
export function useRunAnalysis(id: string): UseQueryResult<AnalysedRun | null> {
  const release = useRelease();
  return useQuery({
    queryKey: analysisKey(release, id),
    queryFn: () => analysedRun({ release, id }),
    // The page stays while the next run loads, and so does the keyboard's place on it.
    placeholderData: (previous) => previous,
  });
}
