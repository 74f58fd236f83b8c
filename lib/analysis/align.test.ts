import fc from 'fast-check';
import { expect, test } from 'vitest';
import { align } from './align';

const letters = (...words: string[]) =>
  align(
    words.map((word) => [...word]),
    String,
  ).rows.map((row) => row.map((item) => item ?? '-').join(''));

test('a missing, extra or moved item leaves a gap', () => {
  expect(letters('abc', 'ac', 'abxc')).toEqual(['aaa', 'b-b', '--x', 'ccc']);
  expect(letters('abc', 'bca')).toEqual(['a-', 'bb', 'cc', '-a']);
  expect(letters('', 'a', 'a')).toEqual(['-aa']);
});

test('alignment keeps every call, in order, and a row holds one tool', () => {
  const calls = fc.array(fc.record({ tool: fc.constantFrom('a', 'b', 'c', '') }), {
    maxLength: 130,
    size: 'max',
  });
  fc.assert(
    fc.property(fc.array(calls, { minLength: 2, maxLength: 3 }), fc.constantFrom(2, 1000), (runs, edits) => {
      const { rows } = align(runs, ({ tool }) => tool, edits);
      runs.forEach((run, column) => {
        const positions = rows.flatMap((row) => (row[column] ? run.indexOf(row[column]) : []));
        expect(positions).toEqual([...run.keys()]);
      });
      const shapes = rows.map((row) => [row.length, new Set(row.flatMap((call) => call?.tool ?? [])).size]);
      expect(shapes).toEqual(rows.map(() => [runs.length, 1]));
    }),
  );
});

test('long runs with nothing in common are aligned in blocks, and say so', () => {
  const [left, right] = ['a', 'b'].map((tool) => Array<string>(3000).fill(tool));
  expect(align([left!, right!], String)).toMatchObject({ exact: false, rows: { length: 6000 } });
  expect(align([left!, ['b', ...left!]], String)).toMatchObject({ exact: true, rows: { length: 3001 } });
});
