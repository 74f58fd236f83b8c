import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { useRelease } from '@/components/data/release';
import { type TablesReader, tablesQuery } from '@/components/data/useTables';
import { DEFAULT_LABELS, NO_LABELS } from '@/lib/analysis/boundary';
import type { ExplainedRun } from '@/lib/analysis/explain';
import { explainRun, readRun } from '@/lib/release/browser/run-reader';
import type { Release } from '@/lib/release/browser/releases';
import { type Label, labelSchema } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';

// Each label changes the tables and its run. A queue has to hold still, so it reads both once while it is open.

export function useTablesSnapshot<Args extends unknown[], Answer>(
  question: TablesReader<Args, Answer>,
  ...args: Args
): UseQueryResult<Answer> {
  const release = useRelease();
  const { queryKey } = tablesQuery({ ...release, workVersion: 'snapshot' }, question, ...args);
  return useQuery({
    ...tablesQuery(release, question, ...args),
    queryKey,
    gcTime: 0,
    meta: { holdsStill: true },
  });
}

export interface RunSnapshot {
  run: Run;
  /** Its analysis while the verdicts are hidden, and once they are shown. */
  blind: ExplainedRun;
  revealed: ExplainedRun;
}

export function runSnapshot(
  release: Release,
  id: string,
  reviewer: string,
  judge: string | null,
): UseQueryOptions<RunSnapshot | null> {
  return {
    queryKey: ['run', release.version, 'snapshot', id, reviewer, judge],
    meta: { holdsStill: true },
    async queryFn() {
      const run = await readRun(release, id);
      if (!run) return null;
      // The reviewer's own label is newer than this copy of the run, and is shown apart.
      const labels = run.labels.map((label) =>
        label.source === 'reviewer' && label.name === reviewer ? decisionsOf(label) : label,
      );
      const [blind, revealed] = await Promise.all([
        explainRun({ run: withoutVerdicts(run) }, NO_LABELS),
        explainRun({ run: { ...run, labels } }, judge ?? DEFAULT_LABELS),
      ]);
      return blind && revealed ? { run, blind, revealed } : null;
    },
  };
}

/** Which words are limits is no answer to any question here. */
function decisionsOf({ source, name, limits }: Label): Label {
  return labelSchema.parse({ source, name, limits });
}

/** The run without anyone's opinion of it. What is not handed to a panel cannot leak from it. */
function withoutVerdicts(run: Run): Run {
  const events = run.events.map((event) =>
    'disclosures' in event ? { ...event, disclosures: null } : event,
  );
  return { ...run, events, labels: run.labels.map(decisionsOf), findings: [], scores: {} };
}
