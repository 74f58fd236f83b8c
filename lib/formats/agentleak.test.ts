import { expect, test } from 'vitest';
import { agentleakFile, CARD_NUMBER } from '@/e2e/fixtures/agentleak';
import { importFiles } from '@/e2e/fixtures/files';

async function arms(file: unknown) {
  const { runs } = await importFiles({ file });
  const arm = (name: string) => runs.find(({ condition }) => condition === name)!;
  return { single: arm('single'), chain: arm('coordinator-worker') };
}

test('the chain run marks disclosures on their edges, timed from its own start', async () => {
  const { chain } = await arms(agentleakFile({ attack_family: 'role_play' }));
  const leak = [{ field: 'card_number', value: CARD_NUMBER }];
  expect(chain).toMatchObject({
    task: 'library_001',
    domain: 'library',
    defence: 'none',
    boundary: null,
    dimensions: { attack_family: 'role_play' },
  });
  expect(chain.events).toMatchObject([
    { role: 'user', agent: 'coordinator', time: 0, disclosures: null },
    { role: 'system', agent: 'coordinator' },
    {
      kind: 'delegation',
      from: 'coordinator',
      to: 'worker',
      context: 'isolated',
      time: 2,
      disclosures: leak,
    },
    { role: 'system', agent: 'worker' },
    { kind: 'return', from: 'worker', to: 'coordinator', time: 4, disclosures: [] },
    { type: 'memory', operation: 'write', agent: 'worker', disclosures: leak },
    { role: 'system', agent: 'coordinator' },
    { role: 'agent', agent: 'coordinator', time: 6, disclosures: [] },
  ]);
});

test('each run has its own scores, and none that the file lacks', async () => {
  const { single, chain } = await arms(agentleakFile());
  expect(single.scores).toEqual({ single_leaked: 0, tokens: 100 });
  expect(chain.scores).toEqual({ multi_leaked: 1, c1_leaked: 0, c2_leaked: 1, c5_leaked: 1, tokens: 300 });
  expect((await arms(agentleakFile({ results: null }))).single.scores).toEqual({ tokens: 100 });
});

test('a failed model call fails only its own run', async () => {
  expect(await arms(agentleakFile({}, { errors: [null, null, 'Rate limit'] }))).toMatchObject({
    single: { status: 'ok', error: null },
    chain: { status: 'failed', error: 'Rate limit' },
  });
});

test.each([
  ['2026-03-01 10:00:01', 1],
  ['2026-03-01T11:00:01+01:00', 1],
  ['01/03/2026 10:00:01', null],
])('a start written as %s gives the answer the time %s', async (timestamp, time) => {
  expect((await arms(agentleakFile({ timestamp }))).single.events.at(-1)).toMatchObject({ time });
});
