import { expect, test } from 'vitest';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import type { Question } from '@/lib/model/annotation';
import { readQueue, type Selection } from './review-queue';

const engine = await testEngine();
const loss = (violation: boolean) => ({ violation, hop: null, reasoning: null, evidence: [] });
const hops = [delegate('a', 'b'), delegate('b', 'c')];
await load(engine, [
  runOf(hops, {
    id: 'rated',
    labels: [
      label(['present', 'absent'], { loss: loss(true) }),
      label(['present', 'weakened'], { name: 'second', loss: loss(false) }),
      label(['absent', null], { source: 'rule', name: 'rule' }),
    ],
  }),
  runOf([{ type: 'handoff', from: 'a', to: 'b', text: '', context: 'isolated' }], {
    id: 'empty',
    labels: [label(['present'])],
  }),
  runOf(hops, { id: 'unrated', model: 'small' }),
]);

const queued = async (question: Question, selection: Selection, judge: string | null = null) =>
  (await readQueue(engine, question, selection, judge)).items.map(({ run_id, seq }) => `${run_id} ${seq}`);

test('the sample holds what the chosen judge rated, and is named for it', async () => {
  const sample = { kind: 'sample', seed: 1 } as const;
  expect((await queued('hop', sample)).sort()).toEqual(['empty 0', 'rated 0', 'rated 1']);
  expect((await readQueue(engine, 'loss', sample, 'judge:second')).name).toBe('sample judge:second');
  expect(await queued('disclosure', sample)).toEqual([]);
});

test('a disagreement needs two answers that differ', async () => {
  expect(await queued('hop', { kind: 'rule' })).toEqual(['empty 0', 'rated 0']);
  expect(await queued('hop', { kind: 'judges' })).toEqual(['rated 1']);
  expect(await queued('loss', { kind: 'judges' })).toEqual(['rated null']);
});

test('the disputed queue holds the labels that a finding contradicts', async () => {
  expect(await queued('hop', { kind: 'disputed' })).toEqual(['empty 0']);
});

test('a filter queues items that nobody has rated', async () => {
  const filter = { basis: 'labels' as const, labels: 'default', chosen: { model: ['small'] } };
  expect(await queued('hop', { kind: 'runs', filter })).toEqual(['unrated 0', 'unrated 1']);
  expect(await queued('action', { kind: 'runs', filter })).toEqual(['unrated null']);
});

test('a cell may pool several answers', async () => {
  const a = { labels: 'judge:first', values: ['absent'] };
  const cell = (...values: string[]) =>
    queued('hop', { kind: 'pair', a, b: { labels: 'judge:second', values } });
  expect(await cell('weakened', 'absent')).toEqual(['rated 1']);
  expect(await cell('present')).toEqual([]);
});
