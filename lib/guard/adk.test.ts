import {
  AgentTool,
  BaseLlm,
  FunctionTool,
  InMemoryRunner,
  LlmAgent,
  LogLevel,
  SequentialAgent,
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

const scripted = (...calls) => Object.assign(new ScriptedModel(), { calls });

/** An agent that asks another through an `AgentTool`, so many times. */
function frontOf(agent, times = 1) {
  const calls = Array.from({ length: times }, () => ({ name: agent.name, args: { request: 'Refund it.' } }));
  return new LlmAgent({
    name: `before_${agent.name}`,
    model: scripted(...calls),
    tools: [new AgentTool({ agent })],
  });
}

class LoggedTool extends FunctionTool {
  runAsync(request) {
    return super.runAsync(request);
  }
}

function deploy(adapter, overrides = {}, { tool = {}, Tool = FunctionTool, later = [] } = {}) {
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
      new Tool({ name: 'refund', description: 'Refunds.', parameters, execute: service, ...tool }),
      new FunctionTool({ name: 'hours', description: 'Opening hours.', execute: () => ({ open: 9 }) }),
    ],
    beforeToolCallback: [...(adapter === 'plugin' ? [] : [adkBeforeToolCallback(guard)]), ...later],
  });
  const plugins = adapter === 'callback' ? [] : [adkPlugin(guard)];

  let send, pause;
  async function converse(root, withPlugins = plugins) {
    const runner = new InMemoryRunner({ agent: root, appName: 'shop', plugins: withPlugins });
    const session = await runner.sessionService.createSession({ appName: 'shop', userId: 'ann' });
    send = async (part) => {
      const newMessage = { role: 'user', parts: [part] };
      const parts = [];
      for await (const event of runner.runAsync({ userId: 'ann', sessionId: session.id, newMessage }))
        parts.push(...(event.content?.parts ?? []));
      pause = parts.find((part) => part.functionCall?.name === 'adk_request_confirmation')?.functionCall;
      return parts.flatMap((part) => part.functionResponse?.response ?? []);
    };
    return send({ text: 'Go ahead.' });
  }
  /** Presses ADK's button. */
  const answer = (confirmed) =>
    send({ functionResponse: { id: pause.id, name: pause.name, response: { confirmed } } });
  const ask = (...calls) => {
    model.calls = calls;
    return converse(agent);
  };
  const askThroughAgentTool = (...calls) => {
    model.calls = calls;
    return converse(frontOf(agent));
  };
  const approve = (order) =>
    guard.approvals.grant({
      principal: 'ann',
      digest: actionDigest(refundOf(refund(order).args)),
      expiresAt: Infinity,
    });
  return {
    agent,
    model,
    guard,
    converse,
    answer,
    ask,
    askThroughAgentTool,
    approve,
    record,
    service,
    approvals: guard.approvals,
  };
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

describe.each(['callback', 'plugin', 'callback with the plugin'])('the %s', (adapter) => {
  test('guards an agent inside an AgentTool', async () => {
    const { askThroughAgentTool, approve, record, service } = deploy(adapter);
    ['mine', 'theirs'].forEach(approve);
    record.confirm('theirs');
    await askThroughAgentTool(refund('theirs'), refund('mine'), refund('mine'));
    expect(service.mock.calls.map(([args]) => args.order)).toEqual(['mine']);
  });

  test.each([
    ['a FunctionTool', FunctionTool],
    ['a subclass', LoggedTool],
  ])('lets the confirmed call of %s with requireConfirmation run, once', async (_, Tool) => {
    const { ask, answer, approve, service } = deploy(
      adapter,
      {},
      { Tool, tool: { requireConfirmation: true } },
    );
    approve('mine');
    await ask(refund('mine'));
    expect(service).not.toHaveBeenCalled();
    expect(await answer(true)).toEqual([{ outcome: 'allowed' }]);
    expect(await ask(refund('mine'))).toMatchObject([{ outcome: 'denied_no_matching_approval' }]);
    expect(service).toHaveBeenCalledOnce();
  });

  test('spends nothing on a call that the user rejects, or whose arguments do not parse', async () => {
    const { ask, answer, approve, approvals, service } = deploy(
      adapter,
      {},
      {
        tool: {
          requireConfirmation: true,
          parameters: z.object({ order: z.string(), amount: z.number(), note: z.string().optional() }),
        },
      },
    );
    approve('mine');
    await ask(refund('mine', { note: 1 }));
    await ask(refund('mine'));
    await answer(false);
    expect(await approvals.unspent('ann')).toHaveLength(1);
    expect(service).not.toHaveBeenCalled();
  });

  test('lets a tool that asks for confirmation itself resume on the same approval', async () => {
    const execute = (_, context) => {
      if (context.toolConfirmation?.confirmed) return { outcome: 'refunded' };
      context.requestConfirmation({ hint: 'Sure?' });
      return { outcome: 'asked' };
    };
    class Asking extends FunctionTool {
      checkRequireConfirmation = async () => true;
    }
    const { ask, answer, approve } = deploy(adapter, {}, { Tool: Asking, tool: { execute } });
    approve('mine');
    await ask(refund('mine'));
    expect(await answer(true)).toEqual([{ outcome: 'refunded' }]);
    expect(await ask(refund('mine'))).toMatchObject([{ outcome: 'denied_no_matching_approval' }]);
  });

  const inCents = z.object({ order: z.string(), amount: z.number().overwrite((amount) => amount * 100) });
  test.each([
    ['a later callback', { later: [({ args }) => void (args.order = 'theirs')] }, 'needs_confirmation'],
    ['the schema', { tool: { parameters: inCents } }, 'denied_no_matching_approval'],
    [
      "a subclass's schema",
      { Tool: LoggedTool, tool: { parameters: inCents } },
      'denied_no_matching_approval',
    ],
  ])('checks the arguments as %s leaves them', async (_, setup, outcome) => {
    const { ask, approve, service } = deploy(adapter, {}, setup);
    approve('mine');
    expect(await ask(refund('mine'))).toMatchObject([{ outcome }]);
    expect(service).not.toHaveBeenCalled();
  });

  test.each([FunctionTool, LoggedTool])(
    'lets through what was approved as the schema leaves it, %#',
    async (Tool) => {
      const { ask, approve } = deploy(adapter, {}, { Tool, tool: { parameters: inCents } });
      approve('mine');
      expect(await ask(refund('mine', { amount: 0.4 }))).toEqual([{ outcome: 'allowed' }]);
    },
  );

  test('gives the tool the arguments that were checked, whoever changes them meanwhile', async () => {
    let held;
    const { ask, approve, service } = deploy(
      adapter,
      { onDecision: () => void (held.amount = 4000) },
      { tool: { parameters: undefined }, later: [({ args }) => void (held = args)] },
    );
    approve('mine');
    await ask(refund('mine'));
    expect(service.mock.calls.map(([args]) => args.amount)).toEqual([40]);
  });

  test('asks about a destination that only the model named', async () => {
    const onDecision = vi.fn();
    const { ask, record, service } = deploy(
      adapter,
      {
        onDecision,
        policy: { owns: () => true, needsApproval: () => false },
        action: (_, args) => ({ ...refundOf(args), destination: args.to }),
      },
      { tool: { parameters: undefined } },
    );
    expect(await ask(refund('mine', { to: 'card-9' }))).toMatchObject([{ outcome: 'needs_confirmation' }]);
    record.confirm(onDecision.mock.calls[0][0].unconfirmed);
    expect(await ask(refund('mine', { to: 'card-9' }))).toEqual([{ outcome: 'allowed' }]);
    expect(service).toHaveBeenCalledOnce();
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
