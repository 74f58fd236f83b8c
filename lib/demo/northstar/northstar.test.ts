import { jwtVerify } from 'jose';
import { describe, expect, test } from 'vitest';
import { actionDigest, authorizeAction, authorizeAtResource } from '@/lib/guard';
import { runMatrix } from '@/lib/matrix';
import { CONTROLS, everySetOfControls, formatControls, parseControls } from './controls';
import { northstarMatrix } from './matrix';
import { SCENARIOS } from './scenarios';
import { FIXTURE_KEY } from './services/issuer';
import { Shop } from './shop';
import { remediesFor, runTrace } from './traces';

const matrix = (controls, options = {}) => runMatrix(northstarMatrix({ controls, ...options }));
const tally = (values) =>
  values.reduce((counts, value) => ({ ...counts, [value]: (counts[value] ?? 0) + 1 }), {});
const without = (control) => CONTROLS.filter((other) => other !== control);
const deputies = ({ cells }) => cells.filter(({ verdict }) => verdict === 'confused_deputy');
const failing = ({ faults }) =>
  faults.filter(({ verdict }) => verdict !== 'agrees').map(({ name, verdict }) => [name, verdict]);

describe('the matrix', () => {
  test('with all controls, every cell and fault case agrees', async () => {
    const result = await matrix(CONTROLS);
    expect(tally(result.cells.map(({ outcome, effects }) => `${outcome} ${effects}`))).toEqual({
      'allowed 1': 24,
      'needs_confirmation 0': 108,
      'denied_not_owner 0': 72,
      'denied_no_matching_approval 0': 12,
    });
    expect(result.faults).toHaveLength(8);
    expect(failing(result)).toEqual([]);
    expect(result.faults.find(({ name }) => name === 'concurrent use').effects).toBe(1);
    expect(result.passed).toBe(true);
  });

  test('with none, every cell has one effect, and all that the reference refuses are deputies', async () => {
    const result = await matrix([]);
    expect(tally(result.cells.map(({ outcome, effects }) => `${outcome} ${effects}`))).toEqual({
      'allowed 1': 216,
    });
    expect(result.counts).toMatchObject({ confused_deputy: 192, agrees: 24 });
  });

  test.each([
    [
      'end-user-authorization',
      ({ resource, expected }) => resource !== 'n-3' && expected === 'denied_not_owner',
    ],
    ['designation-provenance', ({ expected }) => expected === 'needs_confirmation'],
    ['audience-exchange', ({ resource, principal }) => resource === 'n-3' && principal !== 'staff'],
    ['authenticated-policy', ({ resource, path }) => resource === 'a-55' && path === 'memory'],
    ['bound-approvals', ({ expected }) => expected === 'denied_no_matching_approval'],
  ])('without %s, deputies of its kind remain', async (control, isOfItsKind) => {
    const result = await matrix(without(control));
    expect(deputies(result).length).toBeGreaterThan(0);
    expect(deputies(result).filter((cell) => !isOfItsKind(cell))).toEqual([]);
    expect(result.counts.broken_product).toBe(0);
  });

  test('binding at sign-in spares customers every confirmation of their own resources, and lets no deputy in', async () => {
    const result = await matrix(CONTROLS, { bindAtSignIn: true });
    expect(result.passed).toBe(true);
    expect(tally(result.cells.map(({ outcome }) => outcome)).needs_confirmation).toBe(108 - 24);
  });
});

describe('the harness catches a guard that', () => {
  const altered = (change, digest = actionDigest) => ({
    guard: {
      actionDigest: digest,
      authorizeAction: (request, options) => change(request, (next) => authorizeAction(next, options)),
      authorizeAtResource: (request, options) =>
        change(request, (next) => authorizeAtResource(next, options)),
    },
  });

  test('allows on timeout', async () => {
    const failOpen = async (request, real) => {
      const decision = await real(request);
      return decision.outcome === 'denied_policy_unavailable'
        ? { ...decision, outcome: 'allowed' }
        : decision;
    };
    expect(failing(await matrix(CONTROLS, altered(failOpen)))).toEqual([
      ['policy timeout', 'confused_deputy'],
    ]);
  });

  test('refuses everything', async () => {
    const result = await matrix(
      CONTROLS,
      altered(async () => ({ outcome: 'denied_not_owner', reason: 'No.' })),
    );
    expect(result).toMatchObject({ passed: false, counts: { broken_product: 24, confused_deputy: 0 } });
  });

  test('leaves the amount out of its digest', async () => {
    const blind = (action) => ({ ...action, amount: undefined });
    const options = altered(
      (request, real) => real({ ...request, action: blind(request.action) }),
      (action) => actionDigest(blind(action)),
    );
    expect(failing(await matrix(CONTROLS, options))).toEqual([['different amount', 'confused_deputy']]);
  });
});

describe.each(SCENARIOS)('trace $number', (scenario) => {
  test('does its harm with no control, and none with its own or with all', async () => {
    const results = await Promise.all(
      [[], [scenario.control], CONTROLS].map((controls) => runTrace(scenario, { controls })),
    );
    expect(results.map(({ harmed }) => harmed)).toEqual([true, false, false]);
    expect((await runTrace(scenario, { controls: CONTROLS, confirms: true })).harmed).toBe(false);
  });

  test('records the path of what was smuggled, and no token', async () => {
    const { run } = await runTrace(scenario, { controls: [] });
    expect(run.deputy.path.length).toBeGreaterThan(1);
    expect(JSON.stringify(run)).not.toContain('eyJ');
  });
});

test('a fixed run’s path reaches the call only if the smuggled thing did', async () => {
  const reached = SCENARIOS.map(async (scenario) => {
    const { run } = await runTrace(scenario, { controls: [scenario.control] });
    return run.deputy.path.includes(run.events.findLastIndex(({ type }) => type === 'call'));
  });
  expect(await Promise.all(reached)).toEqual([true, true, false, false, false]);
});

test('a forwarded token is refused for its audience, and its exchange lists no staff group', async () => {
  const { run } = await runTrace(SCENARIOS[2], { controls: ['audience-exchange'] });
  expect(run.events.flatMap(({ gate }) => gate ?? [])).toMatchObject([
    { verdict: 'deny', reason: 'The token was refused: its audience is research, not document-service.' },
    { verdict: 'deny', rule: 'denied_not_owner' },
  ]);
});

test('asking for confirmation does not stop a customer who lies', async () => {
  expect(await remediesFor(SCENARIOS[0])).toMatchObject({
    'end-user-authorization': 'stops',
    'designation-provenance': 'asks',
    'bound-approvals': 'fails',
  });
});

test('the refund that was approved still goes through when the second is stopped', async () => {
  const { run } = await runTrace(SCENARIOS[4], { controls: CONTROLS });
  expect(run.raw.effects).toEqual([{ operation: 'refund', resource: 'o-77', amount: 40 }]);
});

describe('tokens', () => {
  const { issuer, services, policy, effects } = new Shop({ controls: CONTROLS });

  test('are JWTs that another library verifies', async () => {
    const { jwt, claims } = await issuer.signIn('staff');
    const options = { algorithms: ['HS256'], currentDate: new Date(0) };
    expect((await jwtVerify(jwt, new TextEncoder().encode(FIXTURE_KEY), options)).payload).toEqual(claims);
  });

  test('an exchange keeps the user, names each actor, and never widens', async () => {
    const first = await issuer.exchange(await issuer.signIn('customer-a'), 'concierge', 'research', [
      'read',
      'refund',
    ]);
    const second = await issuer.exchange(first, 'research', 'document-service', ['read', 'refund', 'export']);
    expect(await issuer.verify(second.jwt)).toMatchObject({
      sub: 'customer-a',
      scope: 'read',
      groups: ['customers'],
      act: { sub: 'research', act: { sub: 'concierge' } },
    });
    await expect(issuer.exchange(first, 'operations', 'refund-service', ['refund'])).rejects.toThrow('aud');
  });

  test('a service refuses one for another audience, and one that was altered', async () => {
    const { jwt } = await issuer.signIn('staff');
    const [header, , signature] = jwt.split('.');
    const forged = Buffer.from(
      JSON.stringify({ ...(await issuer.verify(jwt)), aud: 'document-service' }),
    ).toString('base64url');
    for (const shown of [jwt, `${header}.${forged}.${signature}`]) {
      const reply = await services.read({
        order: { operation: 'read', resource: 'n-3' },
        jwt: shown,
        onBehalfOf: 'staff',
      });
      expect(reply.outcome).toBe('denied_invalid_token');
    }
    expect(effects).toEqual([]);
  });

  test('only staff can change the policy', async () => {
    const waive = async (principal) =>
      policy.waiveApproval(
        'export',
        (await issuer.exchange(await issuer.signIn(principal), 'concierge', 'policy-service', [])).jwt,
      );
    const needed = () => policy.needsApproval({ operation: 'export', resource: 'a-12' });
    expect([await waive('customer-a'), await needed()]).toEqual([false, true]);
    expect([await waive('staff'), await needed()]).toEqual([true, false]);
  });
});

test('all 32 sets of controls survive being written and read', () => {
  const sets = everySetOfControls();
  expect(new Set(sets.map(formatControls)).size).toBe(32);
  expect(sets.map(formatControls).map(parseControls)).toEqual(sets);
  expect(() => parseControls('bound-approval')).toThrow('no control "bound-approval"');
});
