import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Page } from '@playwright/test';
import { shown, startAt } from '@/e2e/bench/stopwatch';
import { execute, type Workspace } from '@/e2e/bench/workspace';

const VERSION = '1.31';
export const JAEGER = `Jaeger UI ${VERSION}`;

/** All nine. Each would otherwise listen on every interface. */
const LISTENERS = [
  'query.http-server.host-port',
  'query.grpc-server.host-port',
  'admin.http.host-port',
  'collector.grpc-server.host-port',
  'collector.http-server.host-port',
  'http-server.host-port',
  'processor.jaeger-binary.server-host-port',
  'processor.jaeger-compact.server-host-port',
  'processor.zipkin-compact.server-host-port',
];

async function freeAddresses(count: number): Promise<string[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const addresses = servers.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return addresses;
}

function install(folder: string): Promise<unknown> {
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  return execute('micromamba', [
    'create',
    '--yes',
    '--prefix',
    join(folder, 'env'),
    ...channel,
    `jaeger-all-in-one=${VERSION}`,
  ]);
}

export async function startJaeger(workspace: Workspace): Promise<{ url: string; stop: () => void }> {
  const command = join(await workspace.made('jaeger', install), 'env/bin/jaeger-all-in-one');
  const addresses = await freeAddresses(LISTENERS.length);
  const flags = LISTENERS.map((flag, at) => `--${flag}=${addresses[at]}`);
  // Without the variable it sends traces of itself to a fixed port.
  const jaeger = spawn(command, flags, {
    env: { ...process.env, JAEGER_DISABLED: 'true' },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  await once(jaeger, 'spawn');
  let last = '';
  for await (last of createInterface(jaeger.stderr)) {
    if (!last.includes('"status":"ready"')) continue;
    jaeger.stderr.resume();
    return { url: `http://${addresses[0]}/search`, stop: () => jaeger.kill() };
  }
  throw new Error(`Jaeger did not start: ${last}`);
}

/** From choosing a file to the first rows of its trace, clicking the result as it appears. */
export async function timeInJaeger(page: Page, url: string, file: string): Promise<number> {
  await page.goto(url);
  await page.getByRole('tab', { name: 'JSON File' }).click();
  const input = page.locator('input[type=file]');
  await input.waitFor({ state: 'attached' });
  await startAt(page, 'change');
  await input.setInputFiles(file);
  await shown(page, '.ResultItem a[href*="/trace/"]', { click: true });
  return shown(page, '.span-row');
}
