import {
  AgentTool,
  BaseLlm,
  FunctionTool,
  InMemoryRunner,
  LlmAgent,
  LogLevel,
  setLogLevel,
} from '@google/adk';
import { vi } from 'vitest';
import * as z from 'zod';
import {
  actionDigest,
  adkBeforeToolCallback,
  adkPlugin,
  authorizeAtResource,
  DesignationRecord,
  MemoryApprovalStore,
} from '@/lib/guard';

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

export const refundOf = ({ order, amount }) => ({ operation: 'refund', resource: order, amount });
export const refund = (order, more = {}) => ({ name: 'refund', args: { order, amount: 40, ...more } });

export const scripted = (...calls) => Object.assign(new ScriptedModel(), { calls });

/** An agent that asks another through an `AgentTool`, so many times. */
export function frontOf(agent, times = 1) {
  const calls = Array.from({ length: times }, () => ({ name: agent.name, args: { request: 'Refund it.' } }));
  return new LlmAgent({
    name: `before_${agent.name}`,
    model: scripted(...calls),
    tools: [new AgentTool({ agent })],
  });
}

export function deploy(adapter, overrides = {}, { tool = {}, Tool = FunctionTool, later = [] } = {}) {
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
