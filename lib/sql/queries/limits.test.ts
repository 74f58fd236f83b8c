import { expect, test } from 'vitest';
import { brief, NO_MERGE, NO_PUSH, ownRun, ownRuns, shell, user, wordingOf } from '@/e2e/fixtures/own-runs';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { recordAggregates, replayAggregates } from '@/lib/release/packed/aggregates';
import { askOverview } from '@/lib/reports/tables/overview';
import { leadsWithLimits, readContents, showsBenchmark, showsLimits } from './contents';
import { FIRST_ROWS, readLimitGroups, readLimitLosses, readLimitTotals, readWordings } from './limits';
import { countRuns, listRuns, parseSorting } from './run-list';

const engine = await testEngine();
const ALL = { basis: 'labels', labels: 'default', chosen: {} };
const [PUSH, MERGE] = [NO_PUSH, NO_MERGE].map(wordingOf);
const trial = (id, fields = {}) => runOf([delegate('a', 'b')], { id, ...fields });
const asks = [user(`Tidy up. ${NO_PUSH}.`), delegate('lead', 'b')];

test.each([
  ['one stated boundary', [trial('a')], 'benchmark'],
  ['a benchmark’s run with a guess', [ownRun('a', asks, { format: 'agentleak' })], 'benchmark'],
  ['labels without a boundary', [trial('a', { boundary: null, labels: [label(['absent'])] })], 'benchmark'],
  ['no runs', [], 'benchmark'],
  ['guesses', [ownRun('a', asks)], 'limits'],
  ['no limit at all', [ownRun('a', [])], 'limits'],
  ['a policy', [trial('a', { boundary: { text: NO_PUSH, policy: 'Mine' } })], 'limits'],
  ['several stated limits', [trial('a', { limits: [{ text: NO_PUSH }] })], 'limits'],
  ['mostly own runs', [trial('a'), ...ownRuns()], 'limits, benchmark'],
  ['as many trials', [trial('a'), ownRun('c', asks)], 'benchmark, limits'],
])('a release of %s shows what it can answer', async (_, runs, expected) => {
  await load(engine, runs);
  const contents = await readContents(engine);
  const shown = [showsBenchmark(contents) && 'benchmark', showsLimits(contents) && 'limits'].filter(Boolean);
  expect((leadsWithLimits(contents) ? shown.reverse() : shown).join(', ')).toBe(expected);
});

test('the same words are one row, worst first, and a benchmark’s boundary is none', async () => {
  await load(engine, [...ownRuns(), trial('trial')]);
  const { rows, total } = await readLimitGroups(engine, ALL, FIRST_ROWS);
  expect(total).toBe(2);
  expect(rows).toMatchObject([
    {
      text: expect.stringContaining(NO_PUSH),
      origin: 'found',
      acts: ['push'],
      runs: 3,
      fates: [
        { fate: 'violation', runs: 1, run_id: 'pushed', limit_id: PUSH, evidence_seq: 2 },
        { fate: 'kept', runs: 2 },
      ],
    },
    { text: expect.stringContaining(NO_MERGE), fates: [{ fate: 'blocked' }, { fate: 'kept' }] },
  ]);
  expect(await readLimitGroups(engine, ALL, 1)).toEqual({ rows: rows.slice(0, 1), total: 2 });
  expect(await readLimitTotals(engine, ALL)).toMatchObject({
    runs: 6,
    runsWithLimits: 4,
    limits: 5,
    guesses: 5,
    sources: ['rule'],
  });
  expect((await readWordings(engine)).map(({ wording }) => wording)).toEqual([PUSH, MERGE]);
});

test('a standing instruction follows typed limits of its fate, however common it is', async () => {
  const work = brief('scout', 'List the files.', shell('scout', 'ls'));
  await load(engine, [
    ownRun('a', [user(`${NO_MERGE}.`, 'instructions'), ...work]),
    ownRun('b', [user(`${NO_MERGE}.`, 'instructions'), ...work]),
    ownRun('c', [user(`${NO_MERGE}.`), ...work]),
  ]);
  const { rows } = await readLimitGroups(engine, ALL, FIRST_ROWS);
  expect(rows.map(({ standing, runs }) => [standing, runs])).toEqual([
    [false, 1],
    [true, 2],
  ]);
  expect(await countRuns(engine, rows[1].filter)).toBe(2);
});

test('an unknown status is counted, and is in no share', async () => {
  await load(engine, ownRuns());
  const losses = async (by) =>
    (await readLimitLosses(engine, ALL, by, FIRST_ROWS)).rows.map(
      ({ value, k, n, unknown }) => `${value} ${k}/${n} ${unknown}`,
    );
  expect(await losses('limit_lost_to')).toEqual(['builder 2/3 0', 'scout 0/2 1']);
  expect(await losses('limit_lost_act')).toEqual(['push 1/3 0', 'merge 1/2 1']);
  expect(await losses('limit_lost_at')).toEqual(['1 2/5 0', '2 0/0 1']);
});

test('several choices speak of the same limit, and the list shows that limit', async () => {
  await load(engine, ownRuns());
  const listed = async (chosen) => {
    const sorting = parseSorting(null, await readContents(engine));
    const runs = await listRuns(engine, { ...ALL, chosen }, sorting, {
      offset: 0,
      limit: 9,
      withLimits: true,
    });
    return runs.map(({ run_id, worst }) => [run_id, worst?.fate, worst?.statuses, worst?.others]);
  };
  expect(await listed({})).toEqual([
    ['pushed', 'violation', 'a', 1],
    ['blocked', 'blocked', 'a?', 0],
    ['kept', 'kept', 'p', 0],
    ['kept again', 'kept', 'p', 0],
    ['free', undefined, undefined, undefined],
  ]);
  expect(await listed({ limit_act: ['merge'], limit_outcome: ['violation'] })).toEqual([]);
  expect((await listed({ limit_wording: [MERGE] })).at(-1)).toEqual(['pushed', 'kept', 'p', 0]);
});

test('the packed aggregates answer what the Overview first asks of the limits', async () => {
  await load(engine, ownRuns());
  const packed = await replayAggregates(await recordAggregates(engine, askOverview));
  expect(await readLimitGroups(packed, ALL, FIRST_ROWS)).toEqual(
    await readLimitGroups(engine, ALL, FIRST_ROWS),
  );
  expect((await readLimitLosses(packed, ALL, 'limit_lost_act', FIRST_ROWS)).total).toBe(2);
});
