import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PUBLIC_RELEASES } from './PublicReleases';

test.each(PUBLIC_RELEASES)('the page and the manual give one command for $name', ({ command }) => {
  expect(readFileSync('docs/papers.md', 'utf8')).toContain(`\n${command}\n\`\`\``);
});
