import { holdsIn, standingPolicies, type StoredPolicy, timeOf } from '@/lib/policy/apply';
import { canonicalJson } from '@/lib/text/json';
import { digest } from '@/lib/model/id';
import { type Policy, POLICY_DIMENSIONS } from '@/lib/model/policy';
import { announcing } from './changes';
import { timeAfter } from './clock';
import { allOrNone, database, keysUnder } from './database';
import { type ReleaseAddress, storageKeyOf } from './stored-release';

export const policyStamp = (policy: StoredPolicy): string => digest(canonicalJson(policy), 16);

/** One of each name, in order of precedence. */
export async function listPolicies(): Promise<StoredPolicy[]> {
  return standingPolicies((await (await database()).getAll('work', keysUnder('policy'))) as StoredPolicy[]);
}

export async function policiesIn(release: ReleaseAddress): Promise<StoredPolicy[]> {
  return (await listPolicies()).filter((policy) => holdsIn(policy, storageKeyOf(release)));
}

/** Each takes the place of any policy of its name, and those named in `removed` go: all of it, or none. */
export function savePolicies(
  policies: readonly StoredPolicy[],
  removed: readonly string[] = [],
): Promise<void> {
  return announcing(async () => {
    const transaction = (await database()).transaction('work', 'readwrite', { durability: 'strict' });
    const { store } = transaction;
    const names = [...removed, ...policies.map(({ name }) => name)];
    await allOrNone(transaction, [
      ...names.map((name) => () => store.delete(keysUnder('policy', name))),
      ...policies.map((policy) => () => store.put(policy, ['policy', policy.name, policyStamp(policy)])),
    ]);
  });
}

export function deletePolicy(name: string): Promise<void> {
  return savePolicies([], [name]);
}

/** Whether the time may decide between the two for some run. */
function competes({ applies_to: one }: Policy, { applies_to: other }: Policy): boolean {
  if (!one.runs !== !other.runs) return false;
  const ids = new Set(other.runs);
  const agree = POLICY_DIMENSIONS.every((name) => (one[name] ?? other[name]) === (other[name] ?? one[name]));
  return agree && (one.runs?.some((id) => ids.has(id)) ?? true);
}

/** The policy as the user's latest word: dated after any that it replaces or competes with. */
export async function asLatest(policy: StoredPolicy, formerName = policy.name): Promise<StoredPolicy> {
  const rivals = (await listPolicies()).filter(
    (other) => [policy.name, formerName].includes(other.name) || competes(policy, other),
  );
  return { ...policy, time: timeAfter(rivals.map(timeOf)) };
}

/** As it is in a file. Releases are this browser's own. */
export function portable(policy: StoredPolicy): Policy {
  const copy = { ...policy };
  delete copy.releases;
  return copy;
}
