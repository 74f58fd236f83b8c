import { expect, test } from 'vitest';
import { sourceFilesOf } from './chosen-files';

const texts = Array.from({ length: 150 }, (_, at) => String(at).repeat(at === 70 ? 200_000 : at % 5));
const chosen = texts.map((text, at) => ({ path: String(at), file: new Blob([text]) }));

test('files that are read as one each give their own bytes, in any order', async () => {
  const files = sourceFilesOf([{ path: 'unopened', file: null }, ...chosen]);
  for (const file of [...files, ...files.toReversed()]) {
    const text = texts[Number(file.path)]!;
    expect(await new Response(file.stream()).text()).toBe(text);
    expect(new TextDecoder().decode(await file.slice!(1, 900))).toBe(text.slice(1, 900));
  }
});

test('a file that has changed since it was chosen does not shift its neighbours', async () => {
  const grown = Object.defineProperty(new Blob(['longer']), 'size', { value: 2 });
  const files = sourceFilesOf([{ path: 'grown', file: grown }, ...chosen.slice(1, 4)]);
  const read = await Promise.all(files.map((file) => new Response(file.stream()).text()));
  expect(read).toEqual(['longer', '1', '22', '333']);
});
