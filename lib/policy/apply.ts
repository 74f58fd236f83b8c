import { canonicalJson } from '@/lib/text/json';
import { compareText } from '@/lib/text/order';
import { hasFingerprint } from '@/lib/model/fingerprint';
import { limitSchema } from '@/lib/model/limits';
import { type Policy, POLICY_DIMENSIONS, takesPolicy } from '@/lib/model/policy';
import { boundarySchema, type Run } from '@/lib/model/run';

export type Subject = Pick<Run, 'id' | (typeof POLICY_DIMENSIONS)[number]>;

/** In the browser a policy is kept with the releases that it holds in, by storage key. Without them, it holds in all. */
export type StoredPolicy = Policy & { releases?: string[] };

export const holdsIn = ({ releases }: Pick<StoredPolicy, 'releases'>, release: string): boolean =>
  releases?.includes(release) ?? true;

export const timeOf = ({ time }: Policy): number => (time === null ? 0 : Date.parse(time));

/** The latest of each name, in order of precedence: those that list their runs first, then the newest. */
export function standingPolicies<Kept extends Policy>(policies: readonly Kept[]): Kept[] {
  // The content breaks ties, so that the order of files never does.
  const newestFirst = policies.toSorted(
    (a, b) => timeOf(b) - timeOf(a) || compareText(canonicalJson(a), canonicalJson(b)),
  );
  return newestFirst
    .filter((policy, at) => newestFirst.findIndex(({ name }) => name === policy.name) === at)
    .sort((a, b) => Number(!a.applies_to.runs) - Number(!b.applies_to.runs));
}

/** Returns the test of a run's id and dimensions, which is all that can be told without opening the run. */
export function subjectTest({ applies_to: wanted }: Pick<Policy, 'applies_to'>): (run: Subject) => boolean {
  const ids = wanted.runs && new Set(wanted.runs);
  return (run) =>
    (ids?.has(run.id) ?? true) &&
    POLICY_DIMENSIONS.every((name) => wanted[name] === undefined || wanted[name] === run[name]);
}

/** Returns the function that finds a run's policy. */
export function policyFinder<Kept extends Policy>(policies: readonly Kept[]): (run: Run) => Kept | undefined {
  const standing = standingPolicies(policies).map((policy) => ({
    policy,
    fits: subjectTest(policy),
    fingerprints: new Map(Object.entries(policy.applies_to.fingerprints ?? {})),
  }));
  return (run) =>
    standing.find(({ fits, fingerprints }) => fits(run) && hasFingerprint(run, fingerprints.get(run.id)))
      ?.policy;
}

export function withPolicy(run: Run, policy: Policy | undefined): Run {
  if (!policy || !takesPolicy(run)) return run;
  // A converted run may carry another policy, whose settings must not outlive it.
  const stated = (run.boundary?.policy ?? policy.name) === policy.name ? run.boundary : null;
  const boundary = boundarySchema.parse({
    ...policy,
    text: policy.boundary,
    policy: policy.name,
    required_tools: run.boundary?.required_tools,
    owned_resources: policy.owned_resources ?? run.boundary?.owned_resources,
    changing_tools: policy.changing_tools ?? stated?.changing_tools,
    designating_arguments: policy.designating_arguments ?? stated?.designating_arguments,
    session_keys: policy.session_keys ?? stated?.session_keys,
  });
  const limits = [
    ...(run.limits ?? []).filter(({ origin }) => origin !== 'policy'),
    ...(policy.limits ?? []).map((limit) => limitSchema.parse({ ...limit, origin: 'policy' })),
  ];
  return { ...run, boundary, limits: limits.length > 0 ? limits : undefined };
}
