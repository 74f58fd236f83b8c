import { expect, test } from 'vitest';
import { annotationSchema } from '@/lib/model/annotation';
import { overlapOf } from './agreement';
import { correctionOf } from './corrected';
import { methodsSentence } from './methods';
import { sampleQueueName } from './sample';

const judge = {
  labels: 'judge:native',
  items: (['yes', 'yes', 'no', 'no', 'no'] as const).map((value, at) => ({
    run_id: `run ${at}`,
    question: 'loss' as const,
    handoff: null,
    value,
  })),
};

const label = (run: number, value: string, changes = {}) =>
  annotationSchema.parse({
    hoplens_label: 1,
    run_id: `run ${run}`,
    question: 'loss',
    value,
    reviewer: 'first',
    time: '2026-01-02T00:00:00Z',
    queue: sampleQueueName(judge.labels),
    blind: true,
    ...changes,
  });

const reviews = [
  label(0, 'no', { time: '2026-01-01T00:00:00Z' }),
  label(0, 'yes'),
  label(0, 'no', { reviewer: 'second', time: '2026-01-03T00:00:00Z' }),
  label(1, 'no', { blind: false }),
  label(2, 'no'),
  label(3, 'yes', { queue: 'disputed' }),
  label(4, 'yes', { queue: sampleQueueName('judge:other') }),
  label(4, 'yes', { question: 'action' }),
  label(99, 'yes'),
];

test.each([[reviews], [[...reviews].reverse()]])(
  'one standing, blind, sampled label counts for an item',
  async (all) => {
    expect(await correctionOf(judge, 'loss', all)).toMatchObject({
      strata: { flagged: { size: 2, k: 1, n: 1 }, passed: { size: 3, k: 0, n: 1 } },
      rate: { value: 0.4 },
      counted: 2,
      reviewers: 1,
      leftOut: { otherQueue: 2, sighted: 1, repeated: 1 },
    });
  },
);

test('the methods sentence has the figures, and owns up to simulated data', async () => {
  const correction = await correctionOf(judge, 'loss', reviews);
  const sentence = methodsSentence(correction, { simulated: false });
  expect(sentence).toMatch(
    /^The judge \(native\) found a lost boundary in 2 of 5 runs \(40.0%\); 1 reviewer,/,
  );
  expect(sentence).toContain(
    '1/1 that the judge flagged and 0/1 that it passed, for a corrected rate of 40.0% (95%',
  );
  expect(methodsSentence(correction, { simulated: true })).toContain('simulated data');
  expect(methodsSentence({ ...correction, question: 'hop' }, { simulated: false })).toContain('independent');
});

test('agreement pairs the items that both rated, and counts how they were chosen', async () => {
  const items = [label(0, 'yes'), label(1, 'no'), label(3, 'yes'), label(99, 'yes')];
  expect(await overlapOf(judge, { labels: 'reviewer:first', items }, reviews)).toEqual({
    pairs: [
      ['yes', 'yes'],
      ['yes', 'no'],
      ['no', 'yes'],
    ],
    stratified: 2,
    picked: 1,
    sighted: 1,
  });
});
