import type { Row } from '@/e2e/bench/row';
import { releaseOf, type Workspace } from '@/e2e/bench/workspace';
import { MOST_ROWS } from '@/lib/release/ceiling';
import { formatCount } from '@/lib/text/numbers';
import { timeInBrowser } from './tables';

/** Loads copies of the facts, from the stated ceiling up and half as many again each time, until the browser can no longer compute every table. */
export async function* ceiling(workspace: Workspace): AsyncIterable<Row> {
  const site = await workspace.site();
  const { run_count, row_count } = (await releaseOf(site)).release.manifest;
  let held = 0;
  for (let copies = Math.ceil(MOST_ROWS / row_count!); ; copies = Math.ceil(copies * 1.5)) {
    const failure = await timeInBrowser(workspace, site, 1, copies).then(
      () => null,
      (error: Error) => error.message.split('\n')[0],
    );
    if (failure === null) {
      held = copies;
      continue;
    }
    return yield {
      work: `The most rows of facts that gave every table (${formatCount(held * run_count)} runs; ${formatCount(copies * run_count)} failed), once`,
      unit: 'rows',
      ours: held * row_count!,
      target: { atLeast: MOST_ROWS },
      details: failure,
    };
  }
}
