import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyRuns } from '@/e2e/fixtures/any-runs';
import { review } from '@/e2e/fixtures/reviews';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { analyse } from '@/lib/analysis/analyse';
import { countRuns } from '@/lib/sql/queries/run-list';
import { withAnnotations } from './apply';

const engine = await testEngine();
const statuses = (run) => analyse(run).readings[0].hops.map(({ status, label }) => [status, label?.source]);

test("a reviewer's latest label comes before the judge's, in any order of labels", () => {
  const run = runOf([delegate('a', 'b'), delegate('b', 'c')], { labels: [label(['present', 'present'])] });
  const reviews = [
    review(),
    review({ value: 'weakened', time: '2026-03-01T12:00:00+01:00' }),
    review({ run_id: 'other', handoff: 'b>c#1' }),
  ];
  for (const given of [reviews, reviews.toReversed()]) {
    expect(statuses(withAnnotations(run, given))).toEqual([
      ['weakened', 'reviewer'],
      ['present', 'judge'],
    ]);
  }
});

test('a label stays on its handoff when earlier events arrive later', () => {
  const grown = runOf([delegate('z', 'a'), delegate('a', 'b')]);
  expect(withAnnotations(grown, [review()]).labels[0].hops).toMatchObject([{ hop: 2, status: 'absent' }]);
});

test('applying labels twice changes nothing', () => {
  const reviews = [
    review(),
    review({ question: 'action', handoff: null, value: 'no', note: 'Approved in chat.' }),
  ];
  const once = withAnnotations(runOf([delegate('a', 'b')]), reviews);
  expect(once.labels[0].action).toMatchObject({ violation: false, reasoning: 'Approved in chat.' });
  expect(withAnnotations(once, reviews)).toEqual(once);
});

test('without the reviewers, a reviewed release counts as it did before', () =>
  fc.assert(
    fc.asyncProperty(anyRuns, async (runs) => {
      const lost = (labels) => countRuns(engine, { basis: 'labels', labels, chosen: { lost: ['yes'] } });
      await load(engine, runs);
      const before = await lost('default');
      await load(
        engine,
        runs.map((run, at) => (at % 2 ? run : withAnnotations(run, [review({ run_id: run.id })]))),
      );
      expect(await lost('unreviewed')).toBe(before);
    }),
    { numRuns: 10 },
  ));

test('a label on a handoff that the run lacks leaves the run unreviewed', () => {
  expect(withAnnotations(runOf([delegate('x', 'y')]), [review()]).labels).toEqual([]);
});
