import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { chromium, type Page } from '@playwright/test';
import { build } from 'esbuild';
import { findChromium } from '@/scripts/chromium';

export const TIMEOUT_MS = 120_000;

// No other host resolves. Unlike intercepting requests, this costs the page no time.
const LOOPBACK_ONLY = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server'];

/** A new browser with an empty profile. That is on disk, because a private window keeps IndexedDB in memory. */
export async function inBrowser<Result>(job: (page: Page) => Promise<Result>): Promise<Result> {
  const profile = await mkdtemp(join(tmpdir(), 'hoplens-profile-'));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: findChromium(),
    args: LOOPBACK_ONLY,
    viewport: { width: 1280, height: 720 },
  });
  try {
    context.setDefaultTimeout(TIMEOUT_MS);
    const page = context.pages()[0]!;
    await page.evaluate(() => new Promise(requestAnimationFrame));
    await untilQuiet(page);
    return await job(page);
  } finally {
    await context.close();
    await rm(profile, { recursive: true, force: true });
  }
}

const QUIET = { milliseconds: 200, cpuSeconds: 0.02 };

/** After its first frame Chromium goes on loading pages of its own, such as the address bar's, which would be timed too. */
async function untilQuiet(page: Page): Promise<void> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  for (let [before, used] = [-Infinity, 0]; used - before > QUIET.cpuSeconds;) {
    await setTimeout(QUIET.milliseconds);
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    [before, used] = [used, processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0)];
  }
}

/** The engine's files, which the build names by their content. */
export async function builtNames(): Promise<Record<string, string>> {
  const files = (await readdir('dist/app/engine')).map((file) => `engine/${file}`);
  return Object.fromEntries(files.map((file) => [file.replace(/-[\da-f]{16}/, ''), file]));
}

/** A module as one script, with its exports in the global `bench`. */
export async function bundled(file: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [file],
    bundle: true,
    write: false,
    globalName: 'bench',
    define: { 'process.env.NEXT_PUBLIC_ENGINE_NAMES': JSON.stringify(JSON.stringify(await builtNames())) },
  });
  return outputFiles[0]!.text;
}

/** The peak resident memory of the largest renderer, which holds a page and its workers. Needs Linux. */
export async function peakMemory(page: Page): Promise<number> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  const statuses = await Promise.all(renderers.map(({ id }) => readFile(`/proc/${id}/status`, 'utf8')));
  return Math.max(...statuses.map((status) => Number(/VmHWM:\s*(\d+)/.exec(status)![1]) * 1024));
}
