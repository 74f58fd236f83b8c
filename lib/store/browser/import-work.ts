import { describeConflict, mergeAnnotations } from '@/lib/review/label-file';
import type { Intake } from '@/lib/store/ingest/intake';
import { savePolicies } from './policies';
import { listAnnotations, saveAnnotations } from './annotations';

export interface SavedWork {
  /** What became of the labels among the files, if there were any. */
  labels: { added: number; known: number; conflicts: string[] } | null;
  /** The names of the policies among them. */
  policies: string[];
}

/** Saves the labels and policies among an import's files. It comes last, so that a refused import changes nothing. */
export async function saveWork({ annotations, policies }: Intake): Promise<SavedWork> {
  if (policies.length > 0) await savePolicies(policies);
  const names = policies.map(({ name }) => name);
  if (annotations.length === 0) return { labels: null, policies: names };

  const { added, known, conflicts } = mergeAnnotations(await listAnnotations(), annotations);
  // They came from a file, so there is a copy outside this browser.
  await saveAnnotations(added, { exported: true });
  return {
    labels: { added: added.length, known, conflicts: conflicts.map(describeConflict) },
    policies: names,
  };
}
