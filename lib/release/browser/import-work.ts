import { withAnnotations } from '@/lib/review/apply';
import { describeConflict, mergeAnnotations } from '@/lib/review/label-file';
import type { Intake } from '@/lib/release/ingest/intake';
import { groupBy } from '@/lib/text/order';
import { type Annotation, EVERY_RUN } from '@/lib/model/annotation';
import { listAnnotations, saveAnnotations } from './annotations';
import { bindAnnotations } from './bind-annotations';
import { saveClaimsFile } from './claims-files';
import { type DropTarget, localShelves } from './destination';
import { type DroppedPolicy, importPolicies, placeWaitingPolicies } from './import-policies';
import { Shelf } from './shelf';

export interface SavedWork {
  /** What became of the labels among the files, if there were any. `unfit` fit nothing that is loaded. */
  labels: { added: number; known: number; conflicts: string[]; unfit: string[] } | null;
  policies: DroppedPolicy[];
  /** The names of the claims files. */
  claims: string[];
}

/** Saves the labels, policies and claims among an import's files. It comes last, so that a refused import changes nothing. */
export async function saveWork(intake: Intake, target: DropTarget | null): Promise<SavedWork> {
  const shelf = target && (await Shelf.open(target));
  if (shelf && intake.hasRuns) {
    await placeWaitingPolicies(shelf);
    await bindAnnotations(shelf);
  }
  const policies = await importPolicies(intake.policies, target?.bundled ? null : shelf);
  for (const file of intake.claims) await saveClaimsFile(file);
  const claims = intake.claims.map(({ name }) => name);
  if (intake.annotations.length === 0) return { labels: null, policies, claims };

  const { added, known, conflicts } = mergeAnnotations(await listAnnotations(), intake.annotations);
  // They came from a file, so there is a copy outside this browser.
  await saveAnnotations(
    added.map((one) => ({ ...one, fingerprint: one.fingerprint ?? null })),
    { exported: true },
  );
  if (shelf) await bindAnnotations(shelf);
  const unfit = await unfitLabels(intake.annotations, [
    ...(shelf?.packed ? [shelf] : []),
    ...(await localShelves()),
  ]);
  return {
    labels: { added: added.length, known, conflicts: conflicts.map(describeConflict), unfit },
    policies,
    claims,
  };
}

/** Says of each label that changes no run of these releases why it does not. */
async function unfitLabels(annotations: readonly Annotation[], shelves: readonly Shelf[]): Promise<string[]> {
  const byRun = groupBy(annotations, ({ run_id }) => run_id);
  byRun.delete(EVERY_RUN);
  const unfit = new Set([...byRun.values()].flat());
  const loaded = new Set<string>();
  for (const shelf of shelves) {
    for await (const runs of shelf.runsNamed([...unfit].map(({ run_id }) => run_id))) {
      for (const run of runs) {
        loaded.add(run.id);
        const bare = { ...run, labels: [], findings: [] };
        for (const annotation of byRun.get(run.id) ?? []) {
          const { labels, findings } = withAnnotations(bare, [annotation]);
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
