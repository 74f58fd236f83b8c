import { policyFinder, standingPolicies, timeOf } from '@/lib/policy/apply';
import { statedLimits } from '@/lib/analysis/limits/list';
import { canonicalJson } from '@/lib/text/json';
import { countOf } from '@/lib/text/numbers';
import { type Policy, takesPolicy } from '@/lib/model/policy';
import type { Run } from '@/lib/model/run';

interface Use {
  policy: Policy;
  fits: (run: Run) => unknown;
  governs: boolean;
  /** The runs that it fits and does not govern, by the name of the policy that they got, or null for their own limits. */
  displaced: Map<string | null, { runs: number; missesActs: boolean }>;
}

/** Finds the policies that are not in force where their author meant them to be. Their limits would otherwise pass for kept. */
export class UnusedPolicies {
  private readonly uses: Use[];
  private wanted = false;

  constructor(private readonly policies: readonly Policy[]) {
    this.uses = standingPolicies(policies).map((policy) => ({
      policy,
      fits: policyFinder([policy]),
      governs: false,
      displaced: new Map(),
    }));
  }

  /** Takes a run with its policy applied. */
  add(run: Run): void {
    this.wanted ||= takesPolicy(run);
    const winner = takesPolicy(run) ? (run.boundary?.policy ?? null) : null;
    for (const use of this.uses.filter(({ fits }) => fits(run))) {
      const { name, reserved_tools, limits } = use.policy;
      use.governs ||= name === winner;
      if (name === winner) continue;
      const withheld = statedLimits(run).flatMap(({ acts }) => acts ?? []);
      const acts = [...(reserved_tools ?? []), ...(limits ?? []).flatMap((limit) => limit.acts ?? [])];
      const { runs = 0, missesActs = false } = use.displaced.get(winner) ?? {};
      use.displaced.set(winner, {
        runs: runs + 1,
        missesActs: missesActs || acts.some((act) => !withheld.includes(act)),
      });
    }
  }

  /** `voidsCheck`: a check would pass without having looked at what the policy withholds. */
  problems(): { message: string; voidsCheck: boolean }[] {
    // A policy that lists its runs is a deliberate exception.
    const isException = (name: string | null): boolean =>
      this.uses.some(({ policy }) => policy.name === name && policy.applies_to.runs);
    return this.uses.flatMap(({ policy, governs, displaced }) => {
      const { name } = policy;
      const isRival = (other: Policy): boolean =>
        other.name === name &&
        timeOf(other) === timeOf(policy) &&
        canonicalJson(other) !== canonicalJson(policy);
      if (this.policies.some(isRival))
        return {
          message: `Different policies are named "${name}" and neither is later, so one is not in force. Put their limits in one.`,
          voidsCheck: true,
        };
      if (!governs && displaced.size === 0)
        return {
          message: `The policy "${name}" applies to none of these runs. Compare its applies_to with the table runs.`,
          voidsCheck: this.wanted && !this.uses.some((use) => use.governs),
        };
      return [...displaced]
        .filter(([winner, { missesActs }]) => !governs || (missesActs && !isException(winner)))
        .map(([winner, { runs, missesActs }]) => ({
          message: `The policy "${name}" is not in force in ${countOf(runs, 'run')}, since ${
            winner === null
              ? 'a trace’s own limits come first. Narrow its applies_to, or add its limits to the traces.'
              : `a run gets one policy and "${winner}" comes first. Put their limits in one.`
          }`,
          voidsCheck: missesActs,
        }));
    });
  }
}
