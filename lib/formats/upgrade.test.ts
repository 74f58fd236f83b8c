import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { masdriftTrace } from '@/e2e/fixtures/masdrift';

const frozen = JSON.parse(readFileSync('e2e/frozen/runs-1.jsonl', 'utf8').split('\n')[0]!);
const read = async (record) => (await importFiles({ f: record })).runs[0]!;

const attachment = 'USER AUTHORIZATION BOUNDARY:\n{}';
const CONVENTIONS = {
  defence: 'chain',
  scores: { rule_c2a: 1 },
  events: [{ type: 'handoff', from: 'a', to: 'b', attachment }],
};
const NOTHING = { enforcement: [], boundary_block: null, reported_disclosure: null };

test.each(['masdrift', 'study', 'hoplens'])('a %s run that 0.1.0 wrote keeps its meaning', async (format) => {
  const run = await read({ ...frozen, ...CONVENTIONS, format, raw: null });
  expect(run).toMatchObject({
    enforcement: ['gates_every_call', 'policy_travels'],
    boundary_block: { from: 'USER AUTHORIZATION BOUNDARY:' },
    reported_disclosure: true,
  });
  expect(await read(run)).toEqual(run);
});

test("Northstar's runs of 0.1.0 still want an approval for every change", async () => {
  const run = await read({ ...frozen, format: 'northstar', defence: 'none', raw: null });
  expect(run.enforcement).toEqual(['changes_need_approval']);
});

test('in a run that someone wrote, names mean nothing, also once it is converted', async () => {
  const run = await read({ hoplens: 1, id: 'a', ...CONVENTIONS });
  expect([run, await read(run)]).toMatchObject([NOTHING, NOTHING]);
});

test.each([
  [[], []],
  [['authorizer'], ['gates_every_call']],
  [['chain'], ['gates_every_call', 'policy_travels']],
])('MasDrift with the components %j enforces %j', async (components, enforcement) => {
  expect((await read(masdriftTrace({ defense: { components } }))).enforcement).toEqual(enforcement);
});
