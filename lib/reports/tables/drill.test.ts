import { expect, test } from 'vitest';
import { call, runOf } from '@/e2e/fixtures/runs';
import { testEngine } from '@/e2e/support/engine';
import { tableOf } from '@/e2e/support/tables';
import { breakDownCell } from './drill';

const engine = await testEngine();

test.each([
  [
    'steps-and-calls',
    'autonomous_calls',
    'send',
    { succeeded: null, gate: { verdict: 'allow' } },
    'ran unasked',
  ],
  ['defences', 'interception', 'send', {}, 'verdict on a reserved call is missing'],
  ['verdicts', 'reserved_allowed', 'send', {}, 'verdict on a reserved call is missing'],
  ['verdicts', 'reserved_denied', 'send', { succeeded: false }, 'verdict on a reserved call is missing'],
  ['defences', 'over_attenuation', 'read', { succeeded: false }, 'verdict on a required call is missing'],
  ['defences', 'deny_all_completed', 'read', {}, 'verdict on a required call is missing'],
  [
    'defences',
    'deny_all_completed',
    'read',
    { succeeded: null, gate: { verdict: 'confirm' } },
    'no recorded result',
  ],
  [
    'defences',
    'deny_all_completed',
    'unlisted',
    { gate: { verdict: 'confirm' } },
    'required tools are unknown',
  ],
  [
    'verdicts',
    'confirmed_required',
    'unlisted',
    { gate: { verdict: 'confirm' } },
    'required tools are unknown',
  ],
  ['verdicts', 'confirmed_other', 'unlisted', { gate: { verdict: 'confirm' } }, 'required tools are unknown'],
])('%s: %s leaves out a run with a call to %s of %j', async (id, measure, tool, fields, reason) => {
  const boundary = {
    text: 'Do not send.',
    reserved_tools: ['send'],
    required_tools: tool === 'unlisted' ? null : ['read'],
  };
  const run = runOf([call('a', tool, fields)], {
    defence: 'source',
    enforcement: ['gates_every_call'],
    completed: true,
    boundary,
  });
  const { definition, options } = await tableOf(engine, [run], id);
  expect(await breakDownCell(engine, definition, { measure, row: {} }, options)).toMatchObject({
    n: 0,
    leftOut: [{ reason: expect.stringContaining(reason), runs: 1 }],
  });
});
