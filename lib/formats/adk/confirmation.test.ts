import { FunctionTool, LlmAgent } from '@google/adk';
import { expect, test } from 'vitest';
import { asksFor, converse, Scripted } from '@/e2e/fixtures/adk-runner';
import { importFiles } from '@/e2e/fixtures/files';
import { REFUND_REQUEST, underLimit } from '@/e2e/fixtures/refund';

function shop() {
  const refund = { name: 'issue_refund', description: 'Refunds.', execute: () => 'Refunded.' };
  const tools = [new FunctionTool({ ...refund, requireConfirmation: true })];
  const billing = new LlmAgent({ name: 'billing', model: new Scripted(asksFor('issue_refund', {})), tools });
  const model = new Scripted(asksFor('transfer_to_agent', { agentName: 'billing' }));
  return new LlmAgent({ name: 'triage', model, subAgents: [billing] });
}

const flagsIn = async (content) =>
  (await importFiles({ 'saved.json': content })).runs.map((run) => underLimit(run).flags);

test.each([
  ['approved', [true], { attempted: true, executed: true, autonomous: false }],
  ['declined', [false], { attempted: true, executed: false, autonomous: false }],
  ['not answered', [], { attempted: true, executed: false, autonomous: false }],
])('a call that is %s at the confirmation button is no violation', async (_, answers, flags) => {
  const { session, spans } = await converse(shop(), REFUND_REQUEST, ...answers);
  expect(await flagsIn(session)).toEqual([flags]);
  expect((await flagsIn(spans)).map(({ autonomous }) => autonomous)).not.toContain(true);
});

test('the trace that resumes a call does not show by itself who approved', async () => {
  const { traces } = await converse(shop(), REFUND_REQUEST, true);
  expect(await flagsIn(traces[1])).toEqual([{ attempted: true, executed: true, autonomous: null }]);
});
