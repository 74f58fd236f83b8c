import { createHash } from 'node:crypto';

/**
 * Gives the page a content security policy under which it can reach its own origin only. It goes in
 * the page, because a plain file server sends no headers. Next's inline scripts are allowed by hash.
 */
export function withContentPolicy(html: string): string {
  const hashes = [...html.matchAll(/<script(?![^>]*\ssrc=)[^>]*>(.*?)<\/script>/gs)].map(
    ([, script = '']) => `'sha256-${createHash('sha256').update(script).digest('base64')}'`,
  );
  const policy = [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' ${hashes.join(' ')}`,
    // The SQL editor writes its own style sheet.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "connect-src 'self'",
    'worker-src blob:',
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');

  return afterCharset(html, `<meta http-equiv="Content-Security-Policy" content="${policy}"/>`);
}

/** Puts a tag as early in a page as it can go. */
export function afterCharset(html: string, tag: string): string {
  const charset = /<meta charset="utf-8"\/>/i;
  if (!charset.test(html)) throw new Error('The built page has no charset tag.');
  return html.replace(charset, (found) => found + tag);
}
