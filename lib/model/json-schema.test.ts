import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runJsonSchema } from './run';

test('docs/run.schema.json is current (npx tsx scripts/write-schema.ts writes it)', () => {
  expect(JSON.parse(readFileSync('docs/run.schema.json', 'utf8'))).toEqual(runJsonSchema());
});

test('a producer need write only the version, an id and events', () => {
  expect(runJsonSchema().required).toEqual(['hoplens', 'id', 'events']);
});
