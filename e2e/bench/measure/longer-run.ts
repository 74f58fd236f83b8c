import { inBrowser, peakMemory } from '@/e2e/bench/browser';
import { medians, type Row } from '@/e2e/bench/row';
import type { Workspace } from '@/e2e/bench/workspace';
import { dropLongRun, EVENTS } from './long-run';
import { type Cost, scalingRows } from './more-runs';

export async function* longerRun(workspace: Workspace): AsyncIterable<Row> {
  const costOf = (events: number): Promise<Cost> =>
    medians(workspace.repeats, () =>
      inBrowser(async (page) => ({
        time: await dropLongRun(workspace, page, events),
        memory: await peakMemory(page),
      })),
    );
  const small = await costOf(EVENTS);
  yield* scalingRows(
    'A 100,000-event run, from drop to first rows',
    await costOf(10 * EVENTS),
    '10,000 events',
    small,
  );
}
