import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import type { ExplainedRun } from '@/lib/analysis/explain';
import type { Release } from '@/lib/release/browser/releases';
import { explainRun, type RunSource } from '@/lib/release/browser/run-reader';
import { useRelease } from './release';

/** With where to ask for more of it. */
export interface AnalysedRun extends ExplainedRun {
  source: RunSource;
}

/** Null if the release has no such run. */
export async function analysedRun(source: RunSource, labels: string): Promise<AnalysedRun | null> {
  const explained = await explainRun(source, labels);
  return explained && { ...explained, source };
}

export const analysisKey = (release: Release, id: string, labels: string): string[] => [
  'analysis',
  release.version,
  release.workVersion,
  id,
  labels,
];

export function useChosenLabels(): string {
  return useParams(RUN).labels || DEFAULT_LABELS;
}

/** It waits for neither DuckDB nor the release's passes. */
export function useRunAnalysis(id: string): UseQueryResult<AnalysedRun | null> {
  const release = useRelease();
  const labels = useChosenLabels();
  return useQuery({
    queryKey: analysisKey(release, id, labels),
    queryFn: () => analysedRun({ release, id }, labels),
    meta: { runs: [id] },
    // The page stays while the next run loads, and so does the keyboard's place on it.
    placeholderData: keepPreviousData,
  });
}
