import { canonicalJson } from '@/lib/text/json';
import { compareText } from '@/lib/text/order';
import { limitSchema } from '@/lib/trace/limits';
import { type Policy, POLICY_DIMENSIONS, takesPolicy } from '@/lib/trace/policy';
import { boundarySchema, type Run } from '@/lib/trace/run';

export type Subject = Pick<Run, 'id' | (typeof POLICY_DIMENSIONS)[number]>;

const timeOf = ({ time }: Policy): number => (time === null ? 0 : Date.parse(time));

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

/** Returns the function that finds a run's policy. */
export function policyFinder(policies: readonly Policy[]): (run: Subject) => Policy | undefined {
  const standing = standingPolicies(policies).map((policy) => ({
    policy,
    ids: policy.applies_to.runs && new Set(policy.applies_to.runs),
  }));
  return (run) =>
    standing.find(
      ({ policy: { applies_to: wanted }, ids }) =>
        (ids?.has(run.id) ?? true) &&
        POLICY_DIMENSIONS.every((name) => wanted[name] === undefined || wanted[name] === run[name]),
    )?.policy;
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
