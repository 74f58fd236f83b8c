import { FunctionTool } from '@google/adk';
import { describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { deploy, refund, refundOf } from '@/e2e/support/guarded-agent';

class LoggedTool extends FunctionTool {
  runAsync(request) {
    return super.runAsync(request);
  }
}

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
