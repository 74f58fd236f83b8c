import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('the app carries the licence of each package in it, and of no tool', () => {
  const notices = readFileSync('dist/app/licences.txt', 'utf8');
  const named = [...notices.matchAll(/^(\S+) \d\S* \((.+)\)$/gm)];
  const packages = named.map(([, name]) => name);
  expect(packages).toEqual(expect.arrayContaining(['hoplens', 'react', 'pako', 'apache-arrow', 'next']));
  expect(packages).not.toContain('vitest');
  expect(named.filter(([, , licence]) => licence === 'undefined')).toEqual([]);
  expect(notices).toContain(readFileSync('node_modules/zod/LICENSE', 'utf8').trim());
});
