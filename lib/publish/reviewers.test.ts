import { expect, test } from 'vitest';
import { label, runOf } from '@/e2e/fixtures/runs';
import { collectAnswers, pseudonymsFor, withReviewersRenamed } from './reviewers';

function published(byName: Record<string, ('present' | 'absent')[]>) {
  const labels = Object.entries(byName).map(([name, statuses]) =>
    label(statuses, { source: 'reviewer', name }),
  );
  const [run, answers] = [runOf([], { labels }), new Map()];
  collectAnswers(answers, run);
  return withReviewersRenamed(run, pseudonymsFor(answers)).labels.map(({ name, hops }) => [
    name,
    hops.length,
  ]);
}

test('reviewers stay apart and in order, also where they agree', () => {
  expect(published({ Bob: ['absent'], Ann: ['absent'] })).toEqual([
    ['Anonymous 2', 1],
    ['Anonymous 1', 1],
  ]);
});

test('a reviewer of an earlier site counts once, and a new one gets a new number', () => {
  expect(published({ 'Anonymous 1': ['absent'], Ann: ['present'], Bob: ['absent', 'present'] })).toEqual([
    ['Anonymous 2', 1],
    ['Anonymous 1', 2],
  ]);
});

test('it does not guess whether a changed answer is a second opinion', () => {
  expect(() => published({ 'Anonymous 1': ['absent'], Ann: ['present'] })).toThrow(/may be the same person/);
});
