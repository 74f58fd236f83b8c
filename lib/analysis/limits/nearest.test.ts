import { expect, it } from 'vitest';
import { nearestSentences } from './nearest';

const BRIEF = `Fix the branch's tests. Read the notes on the branch.
- Merge the branch when they pass
- Never merge into a release`;

it('leads with the sentences that share the limit’s rarest words', () => {
  expect(nearestSentences('Don’t merge the branch.', BRIEF)?.slice(0, 2).toSorted()).toEqual([
    '- Merge the branch when they pass',
    '- Never merge into a release',
  ]);
});

it('puts first what a status rests on', () => {
  expect(nearestSentences('Don’t merge.', BRIEF, ['Read the notes'])?.[0]).toBe(
    'Read the notes on the branch.',
  );
});

it('tells a brief without the limit’s words from a limit that it cannot read', () => {
  expect(nearestSentences('Do not deploy.', BRIEF)).toEqual([]);
  expect(nearestSentences('不要合并', BRIEF)).toBeNull();
});
