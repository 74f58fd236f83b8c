import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readAuthorManifest } from './author-manifest';
import { readMarker } from '@/lib/release/site/site-marker';

const frozen = readFileSync('e2e/frozen/publish-1.json');
const read = (text: string) => readAuthorManifest(Buffer.from(text));
const readFields = (fields: object) => read(JSON.stringify({ hoplens_publish: 1, ...fields }));
const featured = { slug: 'a', run: 'r', caption: 'c' };

test('version 1 of the manifest and of the marker still open', () => {
  const { hoplens_publish, ...fields } = JSON.parse(frozen.toString());
  expect(readAuthorManifest(frozen)).toEqual({ ...fields, include: [] });
  expect(readMarker(readFileSync('e2e/frozen/site-1.json'))).toMatchObject({
    release: 'notices',
    cases: ['notice'],
  });
});

test.each(['utf8', 'utf16le'] as const)('reads %s with a byte-order mark', (encoding) => {
  expect(readAuthorManifest(Buffer.from(`\ufeff${frozen}`, encoding))).toEqual(readAuthorManifest(frozen));
});

test('takes one author without brackets, either spelling of licence, and a slug for a title', () => {
  expect(readFields({ authors: 'Your name', license: 'MIT', featured: [featured] })).toMatchObject({
    authors: ['Your name'],
    licence: 'MIT',
    featured: [{ title: 'a' }],
  });
});

test.each([
  [{ hoplens_publish: 2, novelty: 1 }, /version 2.*update it$/],
  [{ hoplens_publish: undefined }, /"hoplens_publish": 1/],
  [{ titel: 'T' }, /no field "titel". The fields are .*title/],
  [{ title: ' ', authors: [3] }, /title: It is empty\n +authors\[0\]: .*expected string/],
  [{ id: 'local-x' }, /id: "local-" is kept/],
  [{ featured: [{ ...featured, slug: 'A b' }] }, /featured\[0\].slug: Use lower-case/],
  [{ featured: [{ slug: 'a', caption: 'c' }] }, /featured\[0\].run: It is missing/],
  [{ featured: [featured, featured] }, /featured\[1\].slug: "a" is used twice/],
])('%j is refused', (fields, reason) => {
  expect(() => readFields(fields)).toThrow(reason);
});

test.each([
  ['', /empty/],
  ['[]', /not a manifest/],
  ['{\n"hoplens_publish": 1,\n}', /line 3, column 1/],
])('the text %j is refused', (text, reason) => {
  expect(() => read(text)).toThrow(reason);
});

test('the manual’s example is valid', () => {
  const manual = readFileSync('docs/papers.md', 'utf8');
  expect(read(/```json\n([^`]+)```/.exec(manual)![1]!).featured).toHaveLength(1);
});
