import { expect, test } from 'vitest';
import { isInToolFolder } from './source';

test('a tool’s folder is passed over at any depth, unless it is the one chosen', () => {
  const passedOver = ['results/.git/HEAD', 'results/app/node_modules/a/package.json'];
  const kept = ['run.json', 'results/run.json', 'node_modules/run.json', 'results/.github/run.json'];
  expect([...passedOver, ...kept].filter(isInToolFolder)).toEqual(passedOver);
});
