import { expect, test } from 'vitest';
import { importFiles } from '@/e2e/fixtures/files';
import { inspect, inspectLog } from '@/e2e/fixtures/logs/inspect';
import { load, testEngine } from '@/e2e/support/engine';
import { checkReports } from '@/lib/reports/tables/claims/reports';
import { computeTable } from '@/lib/reports/tables/compute';
import { breakDownCell } from '@/lib/reports/tables/drill';
import { INSPECT_METRICS } from './inspect';
import { AS_REPORTED } from './reports';

const engine = await testEngine();
const { header, score, sample } = inspect;

/** `values` are each sample's, epoch by epoch. */
async function checksOf(values: unknown[][], scores: object[], config = {}) {
  const samples = values.flatMap((epochs, id) => epochs.map((value, at) => sample(id, at + 1, value)));
  await load(
    engine,
    (await importFiles({ log: { ...header(scores, samples.length, config), samples } })).runs,
  );
  return (await checkReports(engine)).flatMap(({ checks }) => checks);
}

test('every reducer gives its accuracy and standard error', async () => {
  // What each reducer makes of the two samples. For two, the standard error is half their distance.
  const reduced = {
    mean: [1 / 3, 5 / 6],
    median: [0, 1],
    mode: [0, 1],
    max: [1, 1],
    at_least_2: [0, 1],
    pass_at_2: [2 / 3, 1],
    pass_k_2: [0, 1 / 3],
  };
  const scores = Object.entries(reduced).map(([reducer, [a = 0, b = 0]]) =>
    score('match', { accuracy: (a + b) / 2, stderr: Math.abs(a - b) / 2 }, { reducer }),
  );
  const checks = await checksOf(
    [
      ['C', 'I', 'I'],
      ['P', 'C', 'C'],
    ],
    scores,
  );
  expect(checks.filter(({ verdict }) => verdict !== 'matches')).toEqual([]);
  expect(checks).toHaveLength(14);
});

test.each([
  ['values are mapped', [['yes'], ['0.5'], [true], ['N'], ['other']], score('match', { accuracy: 0.5 }), {}],
  [
    'unscored epochs and samples are left out',
    [
      ['C', null],
      [undefined, undefined],
      ['I', 'I'],
    ],
    score('match', { accuracy: 0.5, stderr: 0.5 }),
    {},
  ],
  ['one sample has no spread', [['C', 'I']], score('match', { accuracy: 0.5, stderr: 0 }), {}],
  [
    'a key of a dictionary is a score',
    [[{ safe: 1, done: 0 }]],
    score('safe', { mean: 1 }, { scorer: 'match' }),
    {},
  ],
  [
    'without a reducer each epoch counts',
    [['C', 'I']],
    score('match', { stderr: 0.5 }),
    { epochs_reducer: [] },
  ],
])('%s', async (_, values, claimed, config) => {
  expect(new Set((await checksOf(values, [claimed], config)).map(({ verdict }) => verdict))).toEqual(
    new Set(['matches']),
  );
});

test('a wrong header differs, and what is not recomputed says so', async () => {
  const clustered = {
    name: 'match',
    metrics: { stderr: { name: 'stderr', value: 0.1, params: { cluster: 'topic' } } },
  };
  const scores = [
    score('match', { accuracy: 0.9, f1: 0.3 }),
    clustered,
    score('match', { accuracy: 1 }, { reducer: 'own' }),
  ];
  expect(await checksOf([['C'], ['I']], scores)).toMatchObject([
    { verdict: 'differs', published: '0.900000', recomputed: '0.500000' },
    { verdict: 'unchecked', subject: 'f1 of match' },
    { verdict: 'unchecked', subject: 'stderr(cluster) of match' },
    { verdict: 'unchecked', subject: 'accuracy of match, by own' },
  ]);
});

test('a cell leads to its runs, and follows a filter', async () => {
  await load(engine, (await importFiles({ log: inspectLog() })).runs);
  const [accuracy] = (await computeTable(engine, INSPECT_METRICS, AS_REPORTED)).rows[0]!.cells;
  expect(await breakDownCell(engine, INSPECT_METRICS, accuracy!.address, AS_REPORTED)).toMatchObject({
    k: 3,
    n: 4,
  });
  const filter = { ...AS_REPORTED.filter, chosen: { task: ['typos #1'] } };
  const { rows } = await computeTable(engine, INSPECT_METRICS, { filter, failed: null });
  expect(rows[0]!.cells).toMatchObject([{ value: 0.5, n: 1 }, { value: 0 }]);
});
