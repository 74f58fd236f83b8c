import { afterAll, expect, test } from 'vitest';
import { hoplens } from '@/e2e/support/cli';
import { filesIn, FROZEN_RELEASE, sitePlace } from '@/e2e/support/site';

const { site, remove } = sitePlace();
afterAll(remove);
await hoplens('publish', ...FROZEN_RELEASE, '--base-path', '/paper', '--out', site);

const CLOSED = ['default-src', 'object-src', 'base-uri', 'form-action'];

/** The most that a page may allow, apart from inline scripts named by their hash. */
const ALLOWED = [
  "script-src 'self'",
  "script-src 'wasm-unsafe-eval'",
  "style-src 'self'",
  "style-src 'unsafe-inline'",
  "img-src 'self'",
  'img-src data:',
  "connect-src 'self'",
  'worker-src blob:',
  ...CLOSED.map((directive) => `${directive} 'none'`),
];

test.each([
  ['the app', 'dist/app', ['index.html']],
  ['a published site', site, ['404.html', 'index.html']],
])('every page of %s has a strict policy before anything else', (_, folder, names) => {
  const pages = filesIn(folder).filter(({ path }) => /\.x?html?$/.test(path));
  expect(pages.map(({ path }) => path).sort()).toEqual(names);

  for (const { bytes } of pages) {
    const [before, policy] = String(bytes).split(
      /<meta http-equiv="Content-Security-Policy" content="([^"]+)"/,
    );
    expect(before).not.toMatch(/<(script|link|style|body)/);
    const sources = policy.split('; ').flatMap((rule) => {
      const [directive, ...values] = rule.split(' ');
      return values.map((value) => `${directive} ${value}`);
    });
    expect(sources.filter((one) => !ALLOWED.includes(one) && !one.startsWith("script-src 'sha256-"))).toEqual(
      [],
    );
    expect(sources).toEqual(expect.arrayContaining(CLOSED.map((directive) => `${directive} 'none'`)));
  }
});
