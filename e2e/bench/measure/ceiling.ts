import type { Row } from '@/e2e/bench/row';
import { releaseOf, type Workspace } from '@/e2e/bench/workspace';
import { MOST_ROWS } from '@/lib/store/ceiling';
import { formatCount } from '@/lib/text/numbers';
import { timeInBrowser } from './tables';

const STEP_ROWS = 6_000_000;

/** Loads more and more copies of the facts, from the stated ceiling up, until the browser can no longer compute every table. */
export async function* ceiling(workspace: Workspace): AsyncIterable<Row> {
  const site = await workspace.site();
  const { run_count, row_count } = (await releaseOf(site)).release.manifest;
  const copiesFor = (rows: number): number => Math.ceil(rows / row_count!);
  let held = 0;
  for (let copies = copiesFor(MOST_ROWS); ; copies += copiesFor(STEP_ROWS)) {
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
