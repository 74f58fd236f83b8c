import { workApplier } from '@/lib/release/ingest/apply-work';
import { EVERY_RUN } from '@/lib/model/annotation';
import { idsOf, type Run } from '@/lib/model/run';
import { listAnnotations } from './annotations';
import { policiesIn } from './policies';
import type { ReleaseAddress } from './stored-release';

/** The function that puts this browser's policies and labels on these runs. A packed release opens even without storage. */
export async function storedWorkOn(
  address: ReleaseAddress,
  runs: readonly Run[],
): Promise<(run: Run) => Run> {
  const [policies, ...annotations] = await Promise.all([
    policiesIn(address),
    ...[...new Set([...runs.flatMap(idsOf), EVERY_RUN])].map((id) => listAnnotations(id)),
  ]).catch(() => [[]] as const);
  return workApplier(policies, annotations.flat());
}
