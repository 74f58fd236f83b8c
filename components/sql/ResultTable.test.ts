import { expect, test } from 'vitest';
import { cellText } from './ResultTable';

test('a long cell shows that it was cut, and keeps its last character whole', () => {
  expect(cellText('a'.repeat(500))).toBe('a'.repeat(500));
  expect(cellText('😀'.repeat(300))).toBe(`${'😀'.repeat(249)}…`);
});

test('NULL is told from the text "null"', () => {
  expect([null, 'null'].map(cellText)).toEqual(['NULL', 'null']);
});
