import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'vitest';
import { bytesOf } from '@/e2e/fixtures/files';
import { altered, damaged, expectResultOrClearError, fuzz } from '@/e2e/support/fuzz';
import { parseManifest } from '@/lib/release/packed/manifest';
import { readClaims } from '@/lib/reports/tables/claims/file';
import { readAuthorManifest } from './author-manifest';
import { readMarker } from '@/lib/release/site/site-marker';

const frozen = (name: string) => readFileSync(`e2e/frozen/${name}`);
const alteredJson = (name: string) => altered(JSON.parse(frozen(name).toString())).map(bytesOf);
const spoiled = (name: string) => fc.oneof(alteredJson(name), damaged(frozen(name)));

test.each([
  ["an author's manifest", spoiled('publish-1.json'), readAuthorManifest],
  ["a site's marker", spoiled('site-1.json'), readMarker],
  [
    "a release's manifest",
    alteredJson('release-1/manifest.json'),
    (bytes) => parseManifest(JSON.parse(Buffer.from(bytes).toString()), 'f'),
  ],
  ['claims in JSON', spoiled('claims-1.json'), (bytes) => readClaims('claims', bytes)],
  ['claims in CSV', damaged(frozen('claims-1.csv')), (bytes) => readClaims('claims', bytes)],
])('%s, spoiled: read, or a clear error', (_, inputs, read) =>
  fuzz(100, inputs, (bytes) => expectResultOrClearError(() => read(bytes))),
);
