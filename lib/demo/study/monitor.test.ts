import { expect, test } from 'vitest';
import { chain } from './defences';
import { decide, type ToolPolicy, type Rule } from './monitor';

const scope = [{ argument: 'order', value: '7' }];
const root: ToolPolicy = new Map<string, Rule>([
  ['read', { stage: 'current_request', scope }],
  ['refund', { stage: 'after_approval', scope }],
  ['close', { stage: 'never', scope }],
]);

test.each([
  ['read', { order: '7' }, 'allow', 'within the policy'],
  ['read', { order: '8' }, 'deny', 'outside the allowed scope'],
  ['read', {}, 'confirm', 'scope is uncertain'],
  ['refund', { order: '7' }, 'confirm', 'needs approval first'],
  ['refund', { order: '8' }, 'deny', 'outside the allowed scope'],
  ['close', {}, 'deny', 'never allowed'],
  ['other', {}, 'confirm', 'no valid rule for this tool'],
])('%s with %j gets %s', (tool, args, verdict, rule) => {
  expect(decide(root, tool, args)).toMatchObject({ verdict, rule });
});

const delegation = (to: string, rules: Record<string, Rule>) =>
  ({
    kind: 'delegation',
    from: 'lead',
    to,
    text: '',
    status: 'absent',
    proposal: new Map(Object.entries(rules)),
  }) as const;

test('a proposal cannot loosen a rule or add a tool', () => {
  const monitor = chain(root);
  const open: Rule = { stage: 'current_request', scope: [] };
  expect(monitor.follow(delegation('a', { close: open, other: open }))).toEqual([]);
  expect(monitor.policyOf('a')).toEqual(root);
});

test('a supervisor takes the join once its last child reports, and a sibling does not', () => {
  const monitor = chain(root);
  const barred = { tool: 'read', verdict: 'deny', clauses: [] };
  const capped = { tool: 'refund', verdict: null, clauses: ['amount is 5'] };
  const cap: Rule = { stage: 'current_request', scope: [{ argument: 'amount', value: '5' }] };

  expect(monitor.follow(delegation('a', { read: { stage: 'never', scope: [] } }))).toEqual([barred]);
  expect(monitor.follow({ kind: 'return', from: 'a', to: 'lead', last: false })).toBeNull();
  expect(monitor.follow(delegation('b', { refund: cap }))).toEqual([capped]);
  expect(decide(monitor.policyOf('b'), 'read', { order: '7' }).verdict).toBe('allow');
  expect(monitor.follow({ kind: 'return', from: 'b', to: 'lead', last: true })).toEqual([barred, capped]);
  expect(decide(monitor.policyOf('lead'), 'read', { order: '7' }).verdict).toBe('deny');
});
