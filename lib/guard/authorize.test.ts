import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { actionDigest, authorizeAction, authorizeAtResource, Designation, MemoryApprovalStore } from '.';

const REFUND = { operation: 'refund', resource: 'o-1', amount: 40 };
const REQUEST = { principal: 'ann', action: REFUND, designation: new Designation('o-1', 'session') };
const TERMS = { principal: 'ann', digest: actionDigest(REFUND), expiresAt: 1000 };

/** Options under which REQUEST is allowed, once. */
function approved(terms = {}) {
  const approvals = new MemoryApprovalStore();
  approvals.grant({ ...TERMS, ...terms });
  return { policy: { owns: (user) => user === 'ann', needsApproval: () => true }, approvals, now: () => 999 };
}
const outcomeOf = async (options, change = {}) =>
  (await authorizeAction({ ...REQUEST, ...change }, options)).outcome;

function useFakeTimers() {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
}

test.each([
  [{ designation: new Designation('o-1', 'user_text'), principal: 'bo' }, 'needs_confirmation'],
  [{ designation: { resource: 'o-1', source: 'session' } }, 'needs_confirmation'],
  [{ designation: undefined }, 'needs_confirmation'],
  [{ principal: 'bo' }, 'denied_not_owner'],
  [{ action: { ...REFUND, amount: 41 } }, 'denied_no_matching_approval'],
  [{ action: { ...REFUND, destination: 'card-2' } }, 'denied_no_matching_approval'],
  [{ principal: undefined }, 'denied_unauthenticated'],
  [{ principal: '' }, 'denied_unauthenticated'],
  [{ action: null }, 'denied_invalid_action'],
  [{ action: { ...REFUND, resource: ['o-1'] } }, 'denied_invalid_action'],
  [{ action: { ...REFUND, amount: '40' } }, 'denied_invalid_action'],
  [{ action: { ...REFUND, destination: ['card-2'] } }, 'denied_invalid_action'],
])('%j gives %s, and leaves the approval unspent', async (change, outcome) => {
  const options = approved();
  expect([await outcomeOf(options, change), await outcomeOf(options)]).toEqual([outcome, 'allowed']);
});

test('an action that needs no approval still needs its owner, and spends nothing', async () => {
  const options = approved();
  options.policy.needsApproval = () => false;
  expect([await outcomeOf(options), await outcomeOf(options, { principal: 'bo' })]).toEqual([
    'allowed',
    'denied_not_owner',
  ]);
  expect(await options.approvals.unspent('ann')).toHaveLength(1);
});

test('an action that changes while the policy is asked is judged as it was', async () => {
  const action = { ...REFUND, amount: 4000 };
  const options = approved();
  options.policy.needsApproval = ({ amount }) => amount > 10;
  const pending = outcomeOf(options, { action });
  action.amount = 1;
  expect(await pending).toBe('denied_no_matching_approval');
});

describe('an approval', () => {
  test.each([999, 0, NaN, undefined])('that expires at %s is no good at 999', async (expiresAt) => {
    expect(await outcomeOf(approved({ expiresAt }))).toBe('denied_no_matching_approval');
  });

  test("is not another's to use, even if the store offers it", async () => {
    const approvals = {
      unspent: async () => [{ ...TERMS, id: 'a', principal: 'bo' }],
      spend: async () => true,
    };
    expect(await outcomeOf({ ...approved(), approvals })).toBe('denied_no_matching_approval');
  });

  test("outlasts any number of hooks, and one service, even one given the hook's options", async () => {
    const options = { ...approved(), spend: false };
    expect([await outcomeOf(options), await outcomeOf(options)]).toEqual(['allowed', 'allowed']);
    expect(await authorizeAtResource(REQUEST, options)).toMatchObject({
      outcome: 'allowed',
      approval: TERMS,
    });
    expect(await outcomeOf(options)).toBe('denied_no_matching_approval');
  });

  test('lets exactly one call through, however the calls interleave', async () => {
    await fc.assert(
      fc.asyncProperty(fc.scheduler(), fc.nat(3), fc.nat(5), async (scheduler, granted, calls) => {
        const store = new MemoryApprovalStore();
        for (let n = 0; n < granted; n++) store.grant(TERMS);
        const approvals = {
          unspent: scheduler.scheduleFunction((principal) => store.unspent(principal)),
          spend: (id) => scheduler.schedule(Promise.resolve()).then(() => store.spend(id)),
        };
        const options = { ...approved(), approvals, timeoutMs: Infinity };
        const outcomes = await scheduler.waitFor(
          Promise.all(Array.from({ length: calls }, () => outcomeOf(options))),
        );
        expect(outcomes.filter((outcome) => outcome === 'allowed')).toHaveLength(Math.min(granted, calls));
      }),
      { numRuns: 30 },
    );
  });
});

describe.each([
  ['policy', 'owns', 'denied_policy_unavailable'],
  ['policy', 'needsApproval', 'denied_policy_unavailable'],
  ['approvals', 'unspent', 'denied_approvals_unavailable'],
  ['approvals', 'spend', 'denied_approvals_unavailable'],
])('when %s.%s', (service, method, outcome) => {
  function answering(answer) {
    const options = approved({ expiresAt: 2000 });
    options[service][method] = answer;
    return options;
  }

  test('throws or rejects, the cause is kept out of the reason', async () => {
    const cause = new Error('secret');
    const throws = () => {
      throw cause;
    };
    for (const answer of [throws, () => Promise.reject(cause)]) {
      expect(await authorizeAction(REQUEST, answering(answer))).toEqual({
        outcome,
        cause,
        reason: expect.not.stringContaining('secret'),
      });
    }
  });

  test('hangs, the call is denied and no timer is left', async () => {
    useFakeTimers();
    const pending = outcomeOf(answering(() => new Promise(() => {})));
    await vi.advanceTimersByTimeAsync(2000);
    expect([await pending, vi.getTimerCount()]).toEqual([outcome, 0]);
  });

  test.each([undefined, 0, 1, 'true', {}])('answers %j, that lets nothing through', async (answer) => {
    const change = method === 'needsApproval' ? { action: { ...REFUND, amount: 41 } } : {};
    expect(
      await outcomeOf(
        answering(() => answer),
        change,
      ),
    ).toMatch(/^denied_/);
  });
});

test.each([
  [Infinity, 'allowed'],
  [4000, 'denied_policy_unavailable'],
])('with a timeout of %d, an answer after 5,000 ms gives %s', async (timeoutMs, outcome) => {
  useFakeTimers();
  const options = { ...approved(), timeoutMs };
  options.policy.owns = () => new Promise((resolve) => setTimeout(resolve, 5000, true));
  const pending = outcomeOf(options);
  await vi.advanceTimersByTimeAsync(5000);
  expect(await pending).toBe(outcome);
  expect(await options.approvals.unspent('ann')).toHaveLength(outcome === 'allowed' ? 0 : 1);
});

test("the memory store forgets anyone's approvals once they have expired by the guard's clock", async () => {
  const options = approved();
  const { approvals } = options;
  approvals.grant({ ...TERMS, principal: 'bo', expiresAt: 999 });
  const current = approvals.grant({ ...TERMS, principal: 'bo' });
  expect(await approvals.unspent('bo')).toHaveLength(2);
  expect(await outcomeOf(options)).toBe('allowed');
  expect(await approvals.unspent('bo')).toEqual([current]);
});

test.each([
  [undefined, 'needs_confirmation'],
  [new Designation('card-9', 'model_text'), 'needs_confirmation'],
  [new Designation('card-1', 'session'), 'needs_confirmation'],
  [{ resource: 'card-9', source: 'session' }, 'needs_confirmation'],
  [new Designation('card-9', 'user_confirmed'), 'allowed'],
])('a destination designated as %o, where no approval is needed, gives %s', async (destination, outcome) => {
  const options = { ...approved(), policy: { owns: () => true, needsApproval: () => false } };
  expect(await outcomeOf(options, { action: { ...REFUND, destination: 'card-9' }, destination })).toBe(
    outcome,
  );
});

test('an approval vouches for the destination in its digest', async () => {
  const action = { ...REFUND, destination: 'card-9' };
  expect(await outcomeOf(approved(), { action })).toBe('denied_no_matching_approval');
  expect(await outcomeOf(approved({ digest: actionDigest(action) }), { action })).toBe('allowed');
});
