import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { build } from 'esbuild';
import { asInspectLog } from '@/e2e/bench/data/as-inspect';
import { shown } from '@/e2e/bench/stopwatch';
import { execute, type Workspace } from '@/e2e/bench/workspace';
import type { Run } from '@/lib/model/run';

const PACKAGE = '@metrevals/inspect-log-viewer';
const VERSION = '0.3.180-beta2';
const LOG = '2027-01-15T08-00-00_generated.json';

export const INSPECT = `Inspect's log viewer ${VERSION}`;

const ENTRY = `
  import { createElement } from 'react';
  import { createRoot } from 'react-dom/client';
  import { App, clientApi, initializeStore, simpleHttpApi } from '${PACKAGE}';
  import '${PACKAGE}/styles/index.css';
  const api = clientApi(simpleHttpApi('logs'));
  initializeStore(api, { downloadFiles: true, webWorkers: true, streamSamples: false, streamSampleData: false });
  createRoot(document.getElementById('app')).render(createElement(App, { api }));`;

const PAGE = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="viewer.css">
  <div id="app" style="height: 100vh"></div><script type="module" src="viewer.js"></script>`;

/** A minified production build, as Hoplens's is. */
async function install(folder: string): Promise<void> {
  await execute('npm', [
    'install',
    '--prefix',
    folder,
    '--ignore-scripts',
    '--no-audit',
    `${PACKAGE}@${VERSION}`,
  ]);
  await build({
    stdin: { contents: ENTRY, resolveDir: folder },
    outfile: join(folder, 'site/viewer.js'),
    bundle: true,
    minify: true,
    format: 'esm',
    logLevel: 'error',
  });
  await writeFile(join(folder, 'site/index.html'), PAGE);
  await mkdir(join(folder, 'site/logs'));
}

/** Serves the viewer with this run as its only log. The result times a link to the transcript, until `text` shows. */
export async function inspectShowing(
  workspace: Workspace,
  run: Run,
): Promise<(page: Page, text: RegExp) => Promise<number>> {
  const site = join(await workspace.made('inspect', install), 'site');
  const { log, listing } = asInspectLog(run);
  await writeFile(join(site, 'logs', LOG), JSON.stringify(log));
  await writeFile(join(site, 'logs/listing.json'), JSON.stringify({ [LOG]: listing }));
  const { url } = await workspace.serve(site);
  return async (page, text) => {
    await page.goto(`${url}#/logs/${LOG}/samples/sample/1/1/transcript`, { waitUntil: 'commit' });
    return shown(page, '[id^=event-]', { text, timeout: 60_000 });
  };
}
