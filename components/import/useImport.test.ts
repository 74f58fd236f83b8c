import { expect, test } from 'vitest';
import { LOCAL_PREFIX } from '@/lib/release/packed/about';
import { queuedTarget } from './useImport';

test('a queued drop follows the earlier one into a local release, but not into a packed one', () => {
  const open = { id: 'study', packed: { url: 'http://localhost/releases/study/' } };
  const id = `${LOCAL_PREFIX}results`;
  expect(queuedTarget(id, open)).toEqual({ id, packed: null });
  expect(queuedTarget('paper', open)).toBe(open);
  expect(queuedTarget(null, open)).toBe(open);
});
