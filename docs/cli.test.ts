import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withReference } from '@/scripts/reference';

test('the reference tables are as `npm run schema` writes them', () => {
  const page = readFileSync('docs/cli.md', 'utf8');
  const emptied = page.replace(/^\|.*\n/gm, '');
  expect(withReference(emptied)).toBe(page);
});
