import { policyFinder, standingPolicies } from '@/lib/policy/apply';
import { type Policy, takesPolicy } from '@/lib/model/policy';
import type { Run } from '@/lib/model/run';

const actsOf = ({ reserved_tools, limits }: Policy): string[] => [
  ...(reserved_tools ?? []),
  ...(limits ?? []).flatMap(({ acts }) => acts ?? []),
];

/** Finds the policies that govern no run. Their limits would otherwise pass for kept. */
export class UnusedPolicies {
  private readonly policies: Policy[];
  /** By policy: its test of a run, and the policy that a run which it fits got instead. */
  private readonly unused: Map<Policy, { fits: (run: Run) => unknown; winner?: Policy }>;
  private wanted = false;

  constructor(policies: readonly Policy[]) {
    this.policies = standingPolicies(policies);
    this.unused = new Map(this.policies.map((policy) => [policy, { fits: policyFinder([policy]) }]));
  }

  /** Takes a run with its policy applied. */
  add(run: Run): void {
    if (this.unused.size === 0 || !takesPolicy(run)) return;
    this.wanted = true;
    const winner = this.policies.find(({ name }) => name === run.boundary?.policy);
    if (winner) this.unused.delete(winner);
    for (const other of this.unused.values()) if (other.fits(run)) other.winner ??= winner;
  }

  /** `voidsCheck`: a check would pass without having looked at what the policy withholds. */
  problems(): { message: string; voidsCheck: boolean }[] {
    return [...this.unused].map(([policy, { winner }]) =>
      winner
        ? {
            message: `The policy "${policy.name}" is not in force, since a run gets one policy and "${winner.name}" comes first. Put their limits in one.`,
            voidsCheck: actsOf(policy).some((act) => !actsOf(winner).includes(act)),
          }
        : {
            message: `The policy "${policy.name}" applies to none of these runs.`,
            voidsCheck: this.wanted && this.unused.size === this.policies.length,
          },
    );
  }
}
