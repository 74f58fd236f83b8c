import { statSync } from 'node:fs';
import { inBrowser } from '@/e2e/bench/browser';
import { writeTranscripts } from '@/e2e/bench/data/transcripts';
import { timeInWorker } from '@/e2e/bench/in-worker';
import { openRuns, timesOfImport } from '@/e2e/bench/journeys';
import { medians, type Row } from '@/e2e/bench/row';
import { filesIn, type Workspace } from '@/e2e/bench/workspace';

/** A little over 40 MB. */
export const IMPORTED_RUNS = 2_000;

export async function* importing(workspace: Workspace): AsyncIterable<Row> {
  yield* importOf(workspace, 'MasDrift traces', await workspace.traces(IMPORTED_RUNS), IMPORTED_RUNS);
  const transcripts = await workspace.made('transcripts-40', (folder) => writeTranscripts(folder, 40e6));
  const sessions = (await filesIn(transcripts)).filter((file) => !file.includes('subagents')).length;
  yield* importOf(workspace, 'coding transcripts', transcripts, sessions);
}

async function* importOf(
  workspace: Workspace,
  kind: string,
  traces: string,
  runs: number,
): AsyncIterable<Row> {
  const files = await filesIn(traces);
  const megabytes = Math.round(files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6);
  const [app, blank] = [await workspace.serve('dist/app'), await workspace.blankPage()];

  const { parse, firstRuns, queryable, done } = await medians(workspace.repeats, async () => ({
    parse: await inBrowser(async (page) => {
      await page.goto(blank.url);
      await page.locator('input').setInputFiles(files);
      // Read beforehand: the reference is the parsing alone.
      const chosen = await page.evaluateHandle(() =>
        Promise.all([...document.querySelector('input')!.files!].map((file) => file.arrayBuffer())),
      );
      return (await timeInWorker(page, 'parseFiles', chosen)).time;
    }),
    ...(await inBrowser(async (page) => {
      await openRuns(page, app.url);
      return timesOfImport(page, traces, runs);
    })),
  }));

  const against = { unit: 'ms', reference: { name: 'decoding and `JSON.parse`', value: parse } } as const;
  const work = `Import of ${megabytes} MB of ${kind} in ${files.length} files, DuckDB already started`;
  yield {
    work: `${work}, until runs can be listed and queried`,
    ...against,
    ours: queryable,
    target: { timesAtMost: 10 },
  };
  yield { work: 'The same, until every pass is done', ...against, ours: done, target: { timesAtMost: 30 } };
  yield {
    work: 'The same, until the first runs are on screen',
    ...against,
    ours: firstRuns,
    target: { timesAtMost: 5 },
  };
}
