import { subjectTest } from '@/lib/policy/apply';
import type { Engine } from '@/lib/sql/engine/engine';
import { readAliases } from '@/lib/sql/queries/contents';
import { listSubjects } from '@/lib/sql/queries/policy-subjects';
import { EVERY_RUN } from '@/lib/model/annotation';
import { digest } from '@/lib/model/id';
import { database, keysUnder } from './database';
import { policiesIn, policyStamp } from './policies';
import type { ReleaseAddress } from './stored-release';

// A key says all that an analysis depends on, so the values need not be read.
async function keysOf(kind: 'label' | 'policy'): Promise<string[][]> {
  return (await database()).getAllKeys('work', keysUnder(kind));
}

export const NO_WORK = '';

/** Changes whenever any label or policy does. Where the browser grants no storage, there is none. */
export async function workVersion(): Promise<string> {
  const keys = await Promise.all([keysOf('label'), keysOf('policy')]).catch(() => []);
  return keys.some(({ length }) => length > 0) ? digest(JSON.stringify(keys), 16) : NO_WORK;
}

/** For each run that has a label or a policy, a text that changes whenever those do. */
export async function workStamps(engine: Engine, release: ReleaseAddress): Promise<Map<string, string>> {
  const [labels, policies] = await Promise.all([keysOf('label'), policiesIn(release)]).catch(
    () => [[], []] as const,
  );
  const stamps = new Map<string, string>();
  const add = (runId: string, stamp: string): unknown => stamps.set(runId, (stamps.get(runId) ?? '') + stamp);
  const runOf = labels.length > 0 ? await readAliases(engine) : null;
  for (const [, runId = '', ...rest] of labels) add(runOf?.get(runId) ?? runId, JSON.stringify(rest));
  // Which runs have the words of a general decision cannot be told without opening them.
  const general = stamps.get(EVERY_RUN);
  stamps.delete(EVERY_RUN);
  if (policies.length === 0 && !general) return stamps;

  const generalStamp = general && digest(general, 16);
  // Only a run's fingerprint can tell which of those that fit it governs it, so all of them count.
  const rivals = policies.map((policy) => ({ fits: subjectTest(policy), stamp: policyStamp(policy) }));
  for (const subject of await listSubjects(engine)) {
    for (const { fits, stamp } of rivals) if (fits(subject)) add(subject.id, stamp);
    if (generalStamp) add(subject.id, generalStamp);
  }
  return stamps;
}
