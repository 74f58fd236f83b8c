import { withAnnotations } from '@/lib/review/apply';
import { describeConflict, mergeAnnotations } from '@/lib/review/label-file';
import type { ReadSummary } from '@/lib/release/ingest/read-files';
import { groupBy } from '@/lib/text/order';
import { type Annotation, EVERY_RUN } from '@/lib/model/annotation';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { idsOf } from '@/lib/model/run';
import { listAnnotations, saveAnnotations } from './annotations';
import { saveClaimsFile } from './saved';
import { type DroppedPolicy, importPolicies, placeWaitingPolicies } from './import-policies';
import { RunFiles } from './run-files';
import type { OpenRelease } from './stored-release';

export interface SavedWork {
  /** What became of the labels among the files, if there were any. `unfit` fit nothing that is loaded. */
  labels: { added: number; known: number; conflicts: string[]; unfit: string[] } | null;
  policies: DroppedPolicy[];
  /** The names of the claims files. */
  claims: string[];
}

/** Saves the labels, policies and claims among an import's files. It comes last, so that a refused import changes nothing. */
export async function saveWork(
  summary: Pick<ReadSummary, 'hasRuns' | 'annotations' | 'policies' | 'claims'>,
  release: (OpenRelease & { bundled?: boolean }) | null,
  /** The releases whose runs its labels may mean. */
  loaded: readonly OpenRelease[],
): Promise<SavedWork> {
  if (release && summary.hasRuns) {
    await placeWaitingPolicies(release);
    await bindAnnotations(release);
  }
  const policies = await importPolicies(summary.policies, release?.bundled ? null : release);
  for (const file of summary.claims) await saveClaimsFile(file);
  const claims = summary.claims.map(({ name }) => name);
  if (summary.annotations.length === 0) return { labels: null, policies, claims };

  const { added, known, conflicts } = mergeAnnotations(await listAnnotations(), summary.annotations);
  // They came from a file, so there is a copy outside this browser.
  await saveAnnotations(
    added.map((one) => ({ ...one, fingerprint: one.fingerprint ?? null })),
    { exported: true },
  );
  if (release) await bindAnnotations(release);
  const unfit = await unfitLabels(summary.annotations, loaded);
  return {
    labels: { added: added.length, known, conflicts: conflicts.map(describeConflict), unfit },
    policies,
    claims,
  };
}

/**
 * A label file need not say which "run-1" it means, but the browser keeps its labels for every release.
 * So each is tied to the first run of that id that it meets, and leaves any other alone.
 */
async function bindAnnotations(release: OpenRelease): Promise<void> {
  const unbound = (await listAnnotations()).filter(({ fingerprint }) => fingerprint === null);
  if (unbound.length === 0) return;
  const byRun = groupBy(unbound, ({ run_id }) => run_id);
  for await (const runs of (await RunFiles.open(release)).runsNamed([...byRun.keys()])) {
    const bound = runs.flatMap((run) => {
      const fingerprint = fingerprintOf(run);
      return idsOf(run)
        .flatMap((id) => byRun.get(id) ?? [])
        .map((annotation) => ({ ...annotation, fingerprint }));
    });
    if (bound.length > 0) await saveAnnotations(bound, { exported: true });
  }
}

/** Says of each label that changes no run of these releases why it does not. */
async function unfitLabels(
  annotations: readonly Annotation[],
  releases: readonly OpenRelease[],
): Promise<string[]> {
  const byRun = groupBy(annotations, ({ run_id }) => run_id);
  byRun.delete(EVERY_RUN);
  const unfit = new Set([...byRun.values()].flat());
  const loaded = new Set<string>();
  for (const release of releases) {
    for await (const runs of (await RunFiles.open(release)).runsNamed(
      [...unfit].map(({ run_id }) => run_id),
    )) {
      for (const run of runs) {
        for (const id of idsOf(run)) loaded.add(id);
        const bare = { ...run, labels: [], findings: [] };
        for (const annotation of idsOf(run).flatMap((id) => byRun.get(id) ?? [])) {
          const { labels, findings } = withAnnotations(bare, [{ ...annotation, run_id: run.id }]);
          if (labels.length > 0 && findings.length === 0) unfit.delete(annotation);
        }
      }
    }
  }
  return [...unfit].map(
    ({ reviewer, run_id, question }) =>
      `${reviewer} on run ${run_id}, ${question}: ${loaded.has(run_id) ? 'the run of that id is another, or has no such item' : 'no such run is loaded'}`,
  );
}
