import { LlmAgent, SequentialAgent } from '@google/adk';
import { describe, expect, test, vi } from 'vitest';
import { deploy, frontOf, refund, scripted } from '@/e2e/support/guarded-agent';
import { adkBeforeToolCallback, adkPlugin } from '.';

const fail = () => {
  throw new Error('secret connection string');
};
const hang = () => new Promise(() => {});

describe.each(['callback', 'plugin'])('the %s on the ADK runner', (adapter) => {
  test('lets an approved call run once', async () => {
    const { ask, approve, service } = deploy(adapter);
    approve('mine');
    expect(await ask(refund('mine'), refund('mine'))).toMatchObject([
      { outcome: 'allowed' },
      { outcome: 'denied_no_matching_approval' },
    ]);
    expect(service).toHaveBeenCalledOnce();
  });

  test.each([
    ['an order from prose', refund('mine-too'), {}, 'needs_confirmation'],
    [
      'a forged label',
      refund('mine-too', { source: 'session', designation: { resource: 'mine-too', source: 'session' } }),
      {},
      'needs_confirmation',
    ],
    ["another's order", refund('theirs', { principal: 'bo' }), {}, 'denied_not_owner'],
    ['another amount', refund('mine', { amount: 400 }), {}, 'denied_no_matching_approval'],
    ['a list for an id', refund(['mine']), {}, 'denied_invalid_action'],
    ['a mapping that throws', refund('mine'), { action: fail }, 'denied_invalid_action'],
    ['a mapping that forgets the tool', refund('mine'), { action: () => {} }, 'denied_invalid_action'],
    ['a sign-in that throws', refund('mine'), { principal: fail }, 'denied_unauthenticated'],
    ['a sign-in that hangs', refund('mine'), { principal: hang, timeoutMs: 5 }, 'denied_unauthenticated'],
    ['a missing record', refund('mine'), { designations: () => {} }, 'denied_unauthenticated'],
    ['a policy that throws', refund('mine'), { policy: { owns: fail } }, 'denied_policy_unavailable'],
    ['a log that throws', refund('mine'), { onDecision: fail }, 'denied_policy_unavailable'],
    [
      'a store that throws',
      refund('mine'),
      { approvals: { grant() {}, unspent: fail } },
      'denied_approvals_unavailable',
    ],
  ])('skips the tool on %s', async (_, call, overrides, outcome) => {
    const { ask, approve, record, service } = deploy(adapter, overrides);
    ['mine', 'mine-too', 'theirs'].forEach(approve);
    record.confirm('theirs');
    expect(await ask(call)).toEqual([{ outcome, error: expect.not.stringContaining('secret') }]);
    expect(service).not.toHaveBeenCalled();
  });

  test('leaves an unguarded tool alone', async () => {
    const { ask } = deploy(adapter, { principal: fail });
    expect(await ask({ name: 'hours', args: {} })).toEqual([{ open: 9 }]);
  });

  test('says what to confirm, and lets the retry of that value alone through', async () => {
    const onDecision = vi.fn();
    const { ask, approve, record, service } = deploy(adapter, { onDecision });
    ['mine-2', 'mine-3'].forEach(approve);
    expect(await ask(refund('mine-2'))).toMatchObject([{ outcome: 'needs_confirmation' }]);
    record.confirm(onDecision.mock.calls[0][1].resource);
    expect(await ask(refund('mine-2'), refund('mine-3'))).toMatchObject([
      { outcome: 'allowed' },
      { outcome: 'needs_confirmation' },
    ]);
    expect(service).toHaveBeenCalledOnce();
  });

  test('with a service that checks too, one approval passes both and is spent once', async () => {
    const { ask, approve, approvals } = deploy(adapter, { spend: false });
    const spend = vi.spyOn(approvals, 'spend');
    const { id } = approve('mine');
    expect(await ask(refund('mine'), refund('mine'))).toMatchObject([
      { outcome: 'allowed' },
      { outcome: 'denied_no_matching_approval' },
    ]);
    expect(spend.mock.calls).toEqual([[id]]);
  });
});

describe('inside an AgentTool, the plugin', () => {
  const orders = (service) => service.mock.calls.map(([args]) => args.order);

  test.each([
    ['a second AgentTool', (agent) => frontOf(frontOf(agent))],
    ['a workflow agent', (agent) => frontOf(new SequentialAgent({ name: 'steps', subAgents: [agent] }))],
  ])('reaches through %s', async (_, around) => {
    const { agent, model, converse, approve, service } = deploy('plugin');
    approve('mine');
    model.calls = [refund('theirs'), refund('mine')];
    await converse(around(agent));
    expect(orders(service)).toEqual(['mine']);
  });

  test('guards the sub-agent with which a second delegation resumes', async () => {
    const { agent, model, converse, approve, service } = deploy('plugin');
    approve('mine');
    const transfer = { name: 'transfer_to_agent', args: { agentName: 'clerk' } };
    const desk = new LlmAgent({ name: 'desk', model: scripted(transfer), subAgents: [agent] });
    const front = frontOf(desk, 2);
    let delegations = 0;
    front.beforeToolCallback = () =>
      void (model.calls = ++delegations === 2 ? [refund('theirs'), refund('mine')] : []);
    await converse(front);
    expect(orders(service)).toEqual(['mine']);
  });

  test('leaves an agent with a guard of its own to that one', async () => {
    const { agent, model, guard, converse, approve, service } = deploy('callback');
    approve('mine');
    model.calls = [refund('theirs'), refund('mine')];
    await converse(frontOf(agent), [
      adkPlugin({ ...guard, action: (tool) => (tool === 'clerk' ? null : undefined) }),
    ]);
    expect(orders(service)).toEqual(['mine']);
  });

  test('stays out of another runner that shares the agents', async () => {
    const { agent, model, converse, service } = deploy('plugin');
    const front = frontOf(agent);
    const [delegation] = front.model.calls;
    model.calls = [refund('theirs')];
    await converse(front);
    front.model.calls = [delegation];
    model.calls = [refund('other')];
    await converse(front, []);
    expect(orders(service)).toEqual(['other']);
  });
});

test('a callback that is given a stand-in for the tool spends the approval at once', async () => {
  const { guard, approve } = deploy('callback');
  approve('mine');
  const request = {
    tool: { name: 'refund' },
    args: refund('mine').args,
    context: { userId: 'ann', sessionId: 's' },
  };
  expect(await adkBeforeToolCallback(guard)(request)).toBeUndefined();
  expect(await adkBeforeToolCallback(guard)(request)).toMatchObject({
    outcome: 'denied_no_matching_approval',
  });
});
