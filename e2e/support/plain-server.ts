import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { gzipSync } from 'node:zlib';

const TYPES: Record<string, string> = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Serves a folder under a sub-path and nothing anywhere else, with no ranges and no special headers.
 * With `compress`, every response is gzip-encoded, and a `.gz` file goes as its own encoding.
 */
export async function servePlainly(folder: string, base: string, { compress = false } = {}) {
  const served: { path: string; bytes: number }[] = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url!, 'http://127.0.0.1');
    const file = join(folder, pathname.slice(base.length) || 'index.html');
    const body = pathname.startsWith(base) && (await readFile(file).catch(() => null));
    served.push({ path: pathname, bytes: body ? body.length : 0 });
    response.writeHead(body ? 200 : 404, {
      'Content-Type': TYPES[extname(file)] ?? 'application/octet-stream',
      ...(compress && body && { 'Content-Encoding': 'gzip' }),
    });
    response.end(compress && body && extname(file) !== '.gz' ? gzipSync(body, { level: 1 }) : body || '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${base}`,
    /** Every request so far. */
    served,
    stop: () => server.close().closeAllConnections(),
  };
}
