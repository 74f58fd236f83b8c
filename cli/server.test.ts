import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request, Server } from 'node:http';
import { createInterface } from 'node:readline';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { COMMAND, hoplens, hoplensOpen } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { serve } from './server';

let hostname, port;
// In a hook, so that no server is left running when every test here is skipped.
beforeAll(async () => {
  const server = await hoplensOpen('e2e/frozen/runs-1.jsonl');
  ({ hostname, port } = new URL(server.url));
  return server.stop;
});

/** Unlike `fetch`, it sends the path and the Host as they are given. */
const ask = (path, options = {}) =>
  new Promise((resolve, reject) =>
    request({ hostname, port, path, ...options }, (response) => resolve(response.resume()))
      .on('error', reject)
      .end(),
  );

test('it listens on loopback alone', async () => {
  const listen = vi.spyOn(Server.prototype, 'listen');
  await serve([folderOf({})], "default-src 'none'", 0);
  const [server] = listen.mock.contexts;
  onTestFinished(() => server.close());
  expect([server.address().address, hostname]).toEqual(['127.0.0.1', '127.0.0.1']);
});

test.each([
  ['/', 200],
  ['/releases/index.json', 200],
  // The command itself lies one level above the app.
  ['/../hoplens.js', 404],
  ['/%2e%2e/hoplens.js', 404],
  ['/..%2fhoplens.js', 404],
  ['/..\\hoplens.js', 404],
  ['/engine/../../hoplens.js', 404],
  [`/${process.cwd().replaceAll('\\', '/')}/package.json`.replaceAll(' ', '%20'), 404],
  ['/engine/', 404],
  ['/%', 404],
  ['/%00', 404],
])('%s is answered with %i', async (path, status) => {
  expect((await ask(path)).statusCode).toBe(status);
});

test.each([
  ['127.0.0.1:PORT', 200],
  ['LOCALHOST:PORT', 200],
  ['rebound.example', 403],
  ['127.0.0.1.rebound.example:PORT', 403],
  ['rebound.localhost:PORT', 403],
])('the Host %s is answered with %i', async (name, status) => {
  expect((await ask('/', { headers: { host: name.replace('PORT', port) } })).statusCode).toBe(status);
});

test('it takes no uploads', async () => {
  expect((await ask('/', { method: 'PUT' })).statusCode).toBe(405);
});

test.each(['/', '/icon.svg', '/nowhere'])(
  "%s comes with the page's policy, and cannot be framed",
  async (path) => {
    expect((await ask(path)).headers).toMatchObject({
      'content-security-policy': expect.stringMatching(/^default-src 'none'; .*; frame-ancestors 'none'$/),
      'cross-origin-resource-policy': 'same-origin',
      'x-content-type-options': 'nosniff',
    });
  },
);

test('on another port than the usual one, it says where the earlier work is', async () => {
  const child = spawn(process.execPath, [COMMAND, 'open', '--port', '0']);
  const [note] = await once(createInterface(child.stderr), 'line');
  child.kill();
  expect(note).toContain('earlier work at http://127.0.0.1:4670/');
});

test('a port that is taken is refused', async () => {
  expect(await hoplens('open', '--port', port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use'),
  });
});
