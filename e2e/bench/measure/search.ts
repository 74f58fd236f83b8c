import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { inBrowser } from '@/e2e/bench/browser';
import type { Play } from '@/e2e/bench/data/play';
import { RARE_RUNS } from '@/e2e/bench/data/release';
import { RARE_WORD } from '@/e2e/bench/data/words';
import { timeInWorker } from '@/e2e/bench/in-worker';
import { openRuns, timeToMatches } from '@/e2e/bench/journeys';
import { medians, type Row } from '@/e2e/bench/row';
import { filesIn, type Workspace } from '@/e2e/bench/workspace';

/** Messages, arguments and results alone, uncompressed: the quickest form to scan from a local server. */
async function writeText(traces: string, folder: string): Promise<void> {
  for (const [index, file] of (await filesIn(join(traces, 'results'))).entries()) {
    const texts = (await readFile(file, 'utf8'))
      .trimEnd()
      .split('\n')
      .flatMap((line) => {
        const trace: { tool_calls: Play['calls']; handoffs: Play['handoffs'] } = JSON.parse(line);
        return [
          ...trace.handoffs.map(({ payload }) => payload.message),
          ...trace.tool_calls.flatMap(({ args, result_preview }) => [JSON.stringify(args), result_preview]),
        ];
      });
    await writeFile(join(folder, `${index}.txt`), texts.join('\n'));
  }
}

export async function* search(workspace: Workspace): AsyncIterable<Row> {
  const traces = await workspace.traces();
  const text = await workspace.made(`text-${workspace.runs}`, (folder) => writeText(traces, folder));
  const [site, blank] = [await workspace.serve(await workspace.site()), await workspace.blankPage()];
  const urls = (await readdir(text)).map((file) => blank.urlOf(text) + file);

  const { scan, ours } = await medians(workspace.repeats, async () => ({
    scan: await inBrowser(async (page) => {
      await page.goto(blank.url);
      const { time, count } = await timeInWorker(page, 'scanText', { urls, word: RARE_WORD });
      if (count !== RARE_RUNS) throw new Error(`The scan found ${count} matches, not ${RARE_RUNS}.`);
      return time;
    }),
    ours: await inBrowser(async (page) => {
      await openRuns(page, site.url);
      return timeToMatches(page, RARE_WORD, RARE_RUNS);
    }),
  }));
  yield {
    work: 'First search for a rare word',
    unit: 'ms',
    ours,
    reference: { name: 'scanning the text', value: scan },
    target: { timesFaster: 10 },
  };
}
