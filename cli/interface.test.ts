import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { publicInterface } from '@/e2e/support/interface';

const PIN = 'e2e/interface.txt';
const pinned = readFileSync(PIN, 'utf8').split('\n').filter(Boolean);
const current = publicInterface();
const missingFrom = (lines, wanted) => wanted.filter((line) => !lines.includes(line)).join('\n');

test('nothing public is removed or changed', () => {
  const gone = missingFrom(current, pinned);
  if (gone) expect.fail(`Users rely on these, so keep them working:\n${gone}`);
});

test('everything public is pinned', () => {
  const added = missingFrom(pinned, current);
  if (added) expect.fail(`These are new. If they are here to stay, add them to ${PIN}:\n${added}`);
});

test.each(['guard', 'matrix'])('hoplens/%s has the values that its types declare', async (name) => {
  const declared = pinned.flatMap(
    (line) => new RegExp(`^hoplens/${name} (?:function|class) (\\w+)`).exec(line)?.[1] ?? [],
  );
  const built = await import(pathToFileURL(`dist/${name}/index.js`).href);
  expect(Object.keys(built).sort()).toEqual(declared.sort());
});
