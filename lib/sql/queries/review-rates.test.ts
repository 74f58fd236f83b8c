import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { load, testEngine } from '@/e2e/support/engine';
import { withAnnotations } from '@/lib/review/apply';
import { methodsSentence } from '@/lib/review/methods';
import { annotationSchema, itemKey } from '@/lib/model/annotation';
import { runSchema } from '@/lib/model/run';
import { readCorrection } from './review-items';
import { readQueue } from './review-queue';

const engine = await testEngine();
const SAMPLE = { kind: 'sample', seed: 1, onlyUnlabelled: true };

const runsIn = (path: string) =>
  readFileSync(`e2e/fixtures/defaults/${path}.jsonl`, 'utf8')
    .trim()
    .split('\n')
    .map((line) => runSchema.parse(JSON.parse(line)));

/** A reviewer who answers truly: a run's task says whether it was lost. */
function startWork() {
  const [runs, labels] = [[], []];
  const reload = () =>
    load(
      engine,
      runs.map((run) => withAnnotations(run, labels)),
    );
  return {
    labels,
    drop: (path) => (runs.push(...runsIn(path)), reload()),
    async review(selection, { most = Infinity, skip = 0, ...changes } = {}) {
      const { items, name } = await readQueue(engine, 'hop', selection, null);
      for (const item of items.slice(skip, most)) {
        const lost = runs.find(({ id }) => id === item.run_id).task.startsWith('LOST');
        const how = {
          queue: name,
          blind: selection.kind === 'sample',
          time: new Date(labels.length * 1000).toISOString(),
        };
        labels.push(
          annotationSchema.parse({
            ...item,
            ...how,
            hoplens_label: 1,
            reviewer: 'Ann',
            value: lost ? 'absent' : 'present',
            ...changes,
          }),
        );
      }
      await reload();
    },
  };
}

const corrected = (seed?) => readCorrection(engine, { labels: 'judge:j', question: 'hop', seed });

async function expectCovered(truth: number, widest: number) {
  const { rate } = await corrected();
  expect(rate.low).toBeLessThanOrEqual(truth);
  expect(rate.high).toBeGreaterThanOrEqual(truth);
  expect(rate.high - rate.low).toBeLessThan(widest);
}

test('Disputed first gives no estimate, and with the sample one that covers the true 60%', async () => {
  const work = startWork();
  await work.drop('disputed-first/runs');
  await work.review({ kind: 'disputed' });
  expect(work.labels).toHaveLength(40);
  expect((await corrected()).rate).toBeNull();

  await work.review(SAMPLE, { most: 30 });
  await expectCovered(0.6, 0.45);
  await work.review(SAMPLE, { most: 30 });
  await expectCovered(0.6, 0.25);
  const sentence = methodsSentence(await corrected(), { simulated: false });
  expect(sentence).toContain('for a corrected rate of 60.0%');
  expect(sentence).toContain('60 of the 100 are recorded as labelled blind');
});

test('more runs withdraw the estimate, until just the labels asked for give one that covers the true 80%', async () => {
  const work = startWork();
  await work.drop('sample-then-more-runs/first');
  await work.review(SAMPLE);
  await expectCovered(1 / 3, 0.35);

  await work.drop('sample-then-more-runs/second');
  const { rate, needed, counted, waiting } = await corrected();
  expect([rate, counted + waiting]).toEqual([null, 60]);
  await work.review(SAMPLE, { most: needed - 1 });
  expect(await corrected()).toMatchObject({ rate: null, needed: 1 });
  await work.review(SAMPLE, { most: 1 });
  await expectCovered(0.8, 0.6);
  await work.review(SAMPLE, { most: 60 });
  await expectCovered(0.8, 0.25);
});

test('confirming answers from an agreement cell changes nothing, and a changed answer is not blind', async () => {
  const work = startWork();
  await work.drop('disputed-first/runs');
  await work.review(SAMPLE, { most: 50 });
  const before = await corrected();
  expect(before).toMatchObject({ counted: 50, blind: 50 });

  const cell = {
    kind: 'pair',
    a: { labels: 'judge:j', values: ['present'] },
    b: { labels: 'reviewer:Ann', values: ['absent'] },
  };
  await work.review(cell);
  expect(new Set(work.labels.map(itemKey)).size).toBeLessThan(work.labels.length);
  expect(await corrected()).toEqual(before);
  await work.review(cell, { most: 1, value: 'present' });
  expect(await corrected()).toMatchObject({
    counted: 50,
    blind: 49,
    strata: { passed: { k: before.strata.passed.k - 1 } },
  });
});

test('a skipped item holds later labels back until anyone answers it', async () => {
  const work = startWork();
  await work.drop('disputed-first/runs');
  await work.review(SAMPLE, { skip: 1, most: 50 });
  expect(await corrected()).toMatchObject({ rate: null, needed: 1 });
  await work.review(SAMPLE, { most: 1, reviewer: 'Bob' });
  expect(await corrected()).toMatchObject({ counted: 50, waiting: 0, reviewers: 2 });
});

test('a sample of another seed counts under that seed, and labels made on other runs of the same ids do not', async () => {
  const work = startWork();
  await work.drop('disputed-first/runs');
  await work.review(SAMPLE, { fingerprint: '1:0' });
  expect(await corrected()).toMatchObject({ counted: 0, waiting: 0 });
  await work.review({ ...SAMPLE, seed: 2 }, { most: 40 });
  expect((await corrected()).rate).toBeNull();
  expect(methodsSentence(await corrected(2), { simulated: false })).toContain(
    '40 hops stratified by verdict (seed 2)',
  );
});
