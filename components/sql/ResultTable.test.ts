import { expect, test } from 'vitest';
import { cellText, sortedRows } from './ResultTable';

test('a long cell shows that it was cut, and keeps its last character whole', () => {
  expect(cellText('a'.repeat(500))).toBe('a'.repeat(500));
  expect(cellText('😀'.repeat(300))).toBe(`${'😀'.repeat(249)}…`);
});

test('NULL is told from the text "null"', () => {
  expect([null, 'null'].map(cellText)).toEqual(['NULL', 'null']);
});

test.each([
  [
    [10, null, 9, NaN],
    [9, 10, null, NaN],
  ],
  [
    ['10000000000000000000', 5, '9999999999999999999'],
    [5, '9999999999999999999', '10000000000000000000'],
  ],
  [
    ['b', null, 'a'],
    ['a', 'b', null],
  ],
  [
    [[10], [9, 1], [9]],
    [[9], [9, 1], [10]],
  ],
])('%j is sorted by value, with the unknown last', (values, sorted) => {
  const rows = values.map((value) => [value]);
  expect(sortedRows(rows, 0, false).map(([value]) => value)).toEqual(sorted);
});
