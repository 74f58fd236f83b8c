import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { documentedInterface } from '@/e2e/support/interface';

const PIN = 'e2e/interface.txt';
const pinned = readFileSync(PIN, 'utf8').split('\n').filter(Boolean);
const current = documentedInterface();
const missingFrom = (lines, wanted) => wanted.filter((line) => !lines.includes(line));

test('what the manual has shown is still there, and still in the manual', () => {
  expect(missingFrom(current, pinned), 'Users rely on these').toEqual([]);
});

test('all that the manual shows is pinned', () => {
  expect(missingFrom(pinned, current), `Add these to ${PIN}`).toEqual([]);
});
