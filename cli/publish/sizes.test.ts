import { expect, test } from 'vitest';
import { checkSizes } from './sizes';

const files = (...sizes: number[]) => sizes.map((size, at) => ({ path: `file-${at}`, size }));

test('a file over 50 MB is refused by name', () => {
  expect(checkSizes(files(1, 50e6))).toMatchObject({ largest: { path: 'file-1' }, warning: null });
  expect(() => checkSizes(files(1, 51e6, 2))).toThrow(/^file-1 would be 51.0 MB/);
});

test('a site over 1 GB gets a warning', () => {
  expect(checkSizes(files(...Array(21).fill(50e6))).warning).toMatch(/1050.0 MB.*GitHub Pages/);
});
