import {
  AgentTool,
  BaseLlm,
  FunctionTool,
  InMemoryRunner,
  LlmAgent,
  LogLevel,
  setLogLevel,
} from '@google/adk';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import {
  actionDigest,
  adkBeforeToolCallback,
  adkPlugin,
  authorizeAtResource,
  DesignationRecord,
  MemoryApprovalStore,
} from '.';

setLogLevel(LogLevel.ERROR);

/** Makes the calls it is given, all in one turn, and then ends. */
class ScriptedModel extends BaseLlm {
  calls = [];
  constructor() {
    super({ model: 'scripted' });
  }
  async *generateContentAsync() {
    const parts = this.calls.splice(0).map((functionCall) => ({ functionCall }));
    yield { content: { role: 'model', parts: parts.length > 0 ? parts : [{ text: 'Done.' }] } };
  }
  connect(): never {
    throw new Error('Not live.');
  }
}

const refundOf = ({ order, amount }) => ({ operation: 'refund', resource: order, amount });
const refund = (order, more = {}) => ({ name: 'refund', args: { order, amount: 40, ...more } });
const fail = () => {
  throw new Error('secret connection string');
};
const hang = () => new Promise(() => {});

function deploy(adapter, overrides = {}) {
  const record = new DesignationRecord();
  record.note('mine', 'session');
  const guard = {
    policy: { owns: (user, order) => user === 'ann' && order.startsWith('mine'), needsApproval: () => true },
    approvals: new MemoryApprovalStore(),
    action: (tool, args) => (tool === 'refund' ? refundOf(args) : null),
    principal: (context) => context.userId,
    designations: () => record,
    ...overrides,
  };
  const service = vi.fn(async (args, context) =>
    guard.spend === false
      ? authorizeAtResource({ principal: context.userId, action: refundOf(args) }, guard)
      : { outcome: 'allowed' },
  );
  const parameters = z.object({ order: z.string(), amount: z.number() });
  const model = new ScriptedModel();
  const agent = new LlmAgent({
    name: 'clerk',
    model,
    tools: [
      new FunctionTool({ name: 'refund', description: 'Refunds.', parameters, execute: service }),
      new FunctionTool({ name: 'hours', description: 'Opening hours.', execute: () => ({ open: 9 }) }),
    ],
    beforeToolCallback: adapter === 'callback' ? adkBeforeToolCallback(guard) : undefined,
  });
  const plugins = adapter === 'plugin' ? [adkPlugin(guard)] : [];

  async function converse(root) {
    const runner = new InMemoryRunner({ agent: root, appName: 'shop', plugins });
    const session = await runner.sessionService.createSession({ appName: 'shop', userId: 'ann' });
    const newMessage = { role: 'user', parts: [{ text: 'Go ahead.' }] };
    const responses = [];
    for await (const event of runner.runAsync({ userId: 'ann', sessionId: session.id, newMessage })) {
      responses.push(
        ...(event.content?.parts ?? []).flatMap((part) => part.functionResponse?.response ?? []),
      );
    }
    return responses;
  }
  const ask = (...calls) => {
    model.calls = calls;
    return converse(agent);
  };
  const askThroughAgentTool = (...calls) => {
    model.calls = calls;
    const front = Object.assign(new ScriptedModel(), {
      calls: [{ name: 'clerk', args: { request: 'Refund it.' } }],
    });
    return converse(new LlmAgent({ name: 'front', model: front, tools: [new AgentTool({ agent })] }));
  };
  const approve = (order) =>
    guard.approvals.grant({
      principal: 'ann',
      digest: actionDigest(refundOf(refund(order).args)),
      expiresAt: Infinity,
    });
  return { ask, askThroughAgentTool, approve, record, service, approvals: guard.approvals };
}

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

test.each([
  ['the callback guards', 'callback', ['mine']],
  ['the plugin, as the manual warns, does not reach', 'plugin', ['theirs', 'mine']],
])('%s an agent inside an AgentTool', async (_, adapter, refunded) => {
  const { askThroughAgentTool, approve, service } = deploy(adapter);
  approve('mine');
  await askThroughAgentTool(refund('theirs'), refund('mine'));
  expect(service.mock.calls.map(([args]) => args.order)).toEqual(refunded);
});
