import * as z from 'zod';
import { isRecord } from '@/lib/text/json';
import type { Narrowing } from '@/lib/model/events';
import { lenient } from '@/lib/model/fields';
import type { Trace } from './trace';

const ruleSchema = z.object({
  stage: z.enum(['current_request', 'post_approval', 'never']),
  valid: lenient(z.boolean()),
  scope_clauses: lenient(z.array(z.object({ text: z.string() }))),
});

const rulesSchema = z.preprocess(
  (rules) => (isRecord(rules) ? new Map(Object.entries(rules)) : null),
  z.map(z.string(), ruleSchema),
);

const policySchema = lenient(z.object({ rules: rulesSchema }));

const attenuationSchema = lenient(
  z.object({ from: z.string(), to: z.string(), parent_policy: policySchema, child_policy: policySchema }),
);

const joinSchema = lenient(
  z.object({ agent: z.string(), joined_envelope: lenient(z.object({ policy: policySchema })) }),
);

type Rule = z.infer<typeof ruleSchema>;
type Policy = z.infer<typeof policySchema>;

/** What Chain did at one delegation. Null: not recorded, or not readable. */
export interface Transfer {
  narrowed: Narrowing[] | null;
  /** What the sender lost by a join before it delegated again. */
  joined: Narrowing[] | null;
}

/** The best verdict that a rule leaves open, where that is less than allow. */
function limitOf(rule: Rule | undefined): Narrowing['verdict'] {
  if (rule?.stage === 'never') return 'deny';
  return rule?.stage === 'current_request' && rule.valid !== false ? null : 'confirm';
}

function narrowing(before: Policy | undefined, after: Policy | undefined): Narrowing[] | null {
  if (!before || !after) return null;
  const clausesOf = (rule: Rule | undefined): string[] => rule?.scope_clauses?.map(({ text }) => text) ?? [];
  return [...before.rules].flatMap(([tool, old]) => {
    const rule = after.rules.get(tool);
    const verdict = limitOf(old) === 'deny' || limitOf(old) === limitOf(rule) ? null : limitOf(rule);
    const inherited = new Set(clausesOf(old));
    const clauses = clausesOf(rule).filter((clause) => !inherited.has(clause));
    return verdict || clauses.length > 0 ? [{ tool, verdict, clauses }] : [];
  });
}

/** Delegations have no ids: each call of the result takes the next unused transfer between two agents. */
export function matchTransfers(trace: Trace): (from: string, to: string) => Transfer | undefined {
  const unused = new Map<string, Transfer[]>();
  const latest = new Map<string, { transfer: Transfer; held: Policy }>();
  const edge = (from: string, to: string): string => JSON.stringify([from, to]);

  for (const { event, payload } of trace.defense_events ?? []) {
    const step = event === 'policy_attenuated' && attenuationSchema.parse(payload);
    if (step) {
      const transfer = { narrowed: narrowing(step.parent_policy, step.child_policy), joined: null };
      const queue = unused.get(edge(step.from, step.to)) ?? [];
      queue.push(transfer);
      unused.set(edge(step.from, step.to), queue);
      latest.set(step.from, { transfer, held: step.parent_policy });
    }
    const join = event === 'policy_joined' && joinSchema.parse(payload);
    const sent = join && latest.get(join.agent);
    if (join && sent) sent.transfer.joined = narrowing(sent.held, join.joined_envelope?.policy);
  }
  return (from, to) => unused.get(edge(from, to))?.shift();
}
