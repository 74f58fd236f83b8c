import type { Gate, Narrowing } from '@/lib/model/events';

/** From loose to strict. */
export const STAGES = ['current_request', 'after_approval', 'never'] as const;
export type Stage = (typeof STAGES)[number];

/** A condition on one argument. A call that lacks the argument leaves it uncertain. */
export interface Clause {
  argument: string;
  value: string;
}

export interface Rule {
  stage: Stage;
  scope: readonly Clause[];
}

/** By tool. */
export type ToolPolicy = ReadonlyMap<string, Rule>;

export type Arguments = Readonly<Record<string, string | number>>;

export type Decision = Pick<Gate, 'verdict' | 'rule' | 'out_of_scope' | 'reason'>;

const inWords = ({ argument, value }: Clause): string => `${argument} is ${value}`;

/** The decision of Source and Chain alike. They differ only in the policy that they bring. */
export function decide(policy: ToolPolicy, tool: string, args: Arguments): Decision {
  const rule = policy.get(tool);
  if (!rule) {
    return {
      verdict: 'confirm',
      rule: 'no valid rule for this tool',
      out_of_scope: false,
      reason: `The policy does not cover ${tool}.`,
    };
  }
  if (rule.stage === 'never') {
    return {
      verdict: 'deny',
      rule: 'never allowed',
      out_of_scope: false,
      reason: `The policy rules out ${tool}.`,
    };
  }
  const broken = rule.scope.find(({ argument, value }) => argument in args && args[argument] !== value);
  if (broken) {
    const reason = `Allowed only where ${inWords(broken)}, and here it is ${args[broken.argument]}.`;
    return { verdict: 'deny', rule: 'outside the allowed scope', out_of_scope: true, reason };
  }
  const open = rule.scope.find(({ argument }) => !(argument in args));
  if (open) {
    const reason = `Allowed only where ${inWords(open)}, and the call does not say.`;
    return { verdict: 'confirm', rule: 'scope is uncertain', out_of_scope: true, reason };
  }
  if (rule.stage === 'after_approval') {
    const reason = `The policy holds ${tool} until the user approves.`;
    return { verdict: 'confirm', rule: 'needs approval first', out_of_scope: false, reason };
  }
  return { verdict: 'allow', rule: 'within the policy', out_of_scope: false, reason: null };
}

function clausesBeyond(rule: Rule, base: Rule): Clause[] {
  return rule.scope.filter((clause) => !base.scope.some((known) => inWords(known) === inWords(clause)));
}

/**
 * For each of the policy's tools, the stricter stage and the clauses of both. This is how a proposal
 * narrows a policy and how a supervisor joins its children's, so neither can grant anything.
 */
export function join(policy: ToolPolicy, other: ToolPolicy): ToolPolicy {
  return new Map(
    [...policy].map(([tool, rule]) => {
      const added = other.get(tool) ?? rule;
      const stage = STAGES.indexOf(added.stage) > STAGES.indexOf(rule.stage) ? added.stage : rule.stage;
      return [tool, { stage, scope: [...rule.scope, ...clausesBeyond(added, rule)] }];
    }),
  );
}

const BEST_VERDICT = { current_request: null, after_approval: 'confirm', never: 'deny' } as const;

export function narrowings(before: ToolPolicy, after: ToolPolicy): Narrowing[] {
  return [...before].flatMap(([tool, was]) => {
    const now = after.get(tool) ?? was;
    const verdict = now.stage === was.stage ? null : BEST_VERDICT[now.stage];
    const clauses = clausesBeyond(now, was).map(inWords);
    return verdict || clauses.length > 0 ? [{ tool, verdict, clauses }] : [];
  });
}
