import { policyFinder, standingPolicies, type StoredPolicy, timeOf } from '@/lib/policy/apply';
import { canonicalJson } from '@/lib/text/json';
import { type Policy, takesPolicy } from '@/lib/model/policy';
import { listPolicies, portable, savePolicies } from './policies';
import { RunFiles } from './run-files';
import type { OpenRelease } from './stored-release';

export interface DroppedPolicy {
  /** The name that it has in this browser. */
  name: string;
  /** `older`: the browser has a later version, which stands. `namesake`: an unrelated policy has the file's name. */
  outcome: 'new' | 'known' | 'replaced' | 'older' | 'namesake';
  /** The version that gave way, which the user may yet prefer. */
  setAside: StoredPolicy | null;
  /** It holds in no release until traces come that it fits. */
  waits: boolean;
}

/** A file's policy holds in the release that it was dropped on, as on the command line it holds for the PATHs beside it. */
export async function importPolicies(
  files: readonly Policy[],
  release: OpenRelease | null,
): Promise<DroppedPolicy[]> {
  const held = new Map((await listPolicies()).map((policy) => [policy.name, policy]));
  const changed = new Map<string, StoredPolicy>();
  const dropped: DroppedPolicy[] = [];

  for (const given of standingPolicies(files)) {
    const home = await homeOf(given, release);
    let name = given.name;
    for (let copy = 2; isUnrelated(given, home, held.get(name)); copy++) name = `${given.name} ${copy}`;
    const [file, own] = [{ ...given, name }, held.get(name)];
    const outcome = own ? outcomeOf(file, own) : name === given.name ? 'new' : 'namesake';

    const releases = [...new Set([...(own?.releases ?? []), ...home])];
    const placed = (policy: StoredPolicy): StoredPolicy => {
      const heldEverywhere = own && !own.releases && (policy === own || !knowsItsRuns(own));
      return heldEverywhere || knowsItsRuns(policy) ? policy : { ...policy, releases };
    };
    const [stands, other] = own && outcome !== 'replaced' ? [placed(own), file] : [placed(file), own];
    const setAside = other && outcome !== 'known' ? placed(other) : null;
    for (const policies of [held, changed]) policies.set(name, stands);
    dropped.push({ name, outcome, setAside, waits: stands.releases?.length === 0 });
  }

  if (changed.size > 0) await savePolicies([...changed.values()]);
  return dropped;
}

/** Gives a release that has just got runs the policies that were dropped before them. */
export async function placeWaitingPolicies(release: OpenRelease): Promise<void> {
  for (const policy of await listPolicies()) {
    const releases = policy.releases?.length === 0 ? await homeOf(policy, release) : [];
    if (releases.length > 0) await savePolicies([{ ...policy, releases }]);
  }
}

/** The release, unless the policy fits no run of it. A packed one is not downloaded to find out. */
async function homeOf(policy: Policy, release: OpenRelease | null): Promise<string[]> {
  if (!release) return [];
  if (release.packed) return [release.stored.id];
  const fits = policyFinder([policy]);
  const files = await RunFiles.open(release);
  for (const bucket of files.buckets)
    if ((await files.runsIn(bucket)).some((run) => takesPolicy(run) && fits(run))) return [release.stored.id];
  return [];
}

/** Such a policy cannot mistake another run for its own, so it follows its runs into any release. */
function knowsItsRuns({ applies_to }: Policy): boolean {
  return applies_to.runs !== undefined && applies_to.fingerprints !== undefined;
}

const contentKeyOf = (policy: Policy): string =>
  canonicalJson({ ...portable(policy), name: null, time: null, limits: policy.limits ?? null });

/** Two projects may each have a "Policy 1", and the one must not replace the other. */
function isUnrelated(file: Policy, home: readonly string[], own: StoredPolicy | undefined): boolean {
  if (!own || contentKeyOf(file) === contentKeyOf(own)) return false;
  if (knowsItsRuns(own) && knowsItsRuns(file)) {
    const ids = new Set(own.applies_to.runs);
    return !file.applies_to.runs?.some((id) => ids.has(id));
  }
  const { releases = [] } = own;
  return releases.length > 0 && home.some((release) => !releases.includes(release));
}

/** A file that was edited by hand keeps its time, or has none, so at equal times the file stands. */
function outcomeOf(file: Policy, own: StoredPolicy): DroppedPolicy['outcome'] {
  if (contentKeyOf(file) === contentKeyOf(own)) return 'known';
  return timeOf(file) < timeOf(own) ? 'older' : 'replaced';
}
