import type { Page } from '@playwright/test';
import { WORKERS } from '@/scripts/engine';
import { builtNames, bundled, inBrowser } from './browser';
import { costsIn } from './costs';
import { openRuns, timesOfImport, timeToTranscript } from './journeys';
import { IMPORTED_RUNS } from './measure/import';
import { EVENTS, longRunFile } from './measure/long-run';
import type { Workspace } from './workspace';

const MOST_SHOWN = 45;

/** A trace outlives the workers, which a profiler session would not. */
async function profile(url: string, heading: string, job: (page: Page) => Promise<number>): Promise<void> {
  const names = await builtNames();
  await inBrowser(async (page) => {
    for (const [name, source] of Object.entries(WORKERS)) {
      const body = await bundled(source);
      await page
        .context()
        .route(`**/${names[name]}`, (route) => route.fulfill({ body, contentType: 'text/javascript' }));
    }
    await openRuns(page, url);
    const browser = page.context().browser()!;
    await browser.startTracing(undefined, { categories: ['disabled-by-default-v8.cpu_profiler'] });
    const time = Math.round(await job(page));
    const { total, costs } = costsIn(await browser.stopTracing());
    console.log(
      `\n${heading}: ${time} ms under the profiler, and ${Math.round(total)} ms of work on all threads`,
    );
    for (const [name, cost] of costs.slice(0, MOST_SHOWN))
      console.log(`  ${((100 * cost) / total).toFixed(1).padStart(5)}%  ${name}`);
  });
}

/** Prints the top costs of an import and of opening a long run. */
export async function printProfiles(workspace: Workspace): Promise<void> {
  const { url } = await workspace.serve('dist/app');
  const [traces, longRun] = [await workspace.traces(IMPORTED_RUNS), await longRunFile(workspace, EVENTS)];
  await profile(
    url,
    'An import, until every pass is done',
    async (page) => (await timesOfImport(page, traces, IMPORTED_RUNS)).done,
  );
  await profile(url, 'A long run', (page) => timeToTranscript(page, longRun));
}
