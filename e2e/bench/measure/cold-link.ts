import { inBrowser } from '@/e2e/bench/browser';
import { TRANSCRIPT_ROWS } from '@/e2e/bench/journeys';
import { INSPECT, inspectShowing } from '@/e2e/bench/peers/inspect';
import { medians, type Row } from '@/e2e/bench/row';
import { shown } from '@/e2e/bench/stopwatch';
import { releaseOf, type Workspace } from '@/e2e/bench/workspace';

export async function* coldLink(workspace: Workspace): AsyncIterable<Row> {
  const site = await workspace.site();
  const { url } = await workspace.serve(site);
  const { release } = await releaseOf(site);
  const runs = (
    await Promise.all(release.buckets.slice(0, 4).map((bucket) => release.runsIn(bucket)))
  ).flat();
  const run = runs.toSorted((a, b) => a.events.length - b.events.length)[Math.floor(runs.length / 2)]!;
  // Both are timed until a row of the transcript shows one of its record numbers.
  const text = /[A-Z]{2,}-\d{5,}/;
  const timeInInspect = await inspectShowing(workspace, run);

  const link = `${url}?${new URLSearchParams({ release: release.manifest.id, view: 'run', run: run.id })}`;
  const { ours, theirs } = await medians(workspace.repeats, async () => ({
    ours: await inBrowser(async (page) => {
      await page.goto(link, { waitUntil: 'commit' });
      return shown(page, TRANSCRIPT_ROWS, { text });
    }),
    theirs: await inBrowser((page) => timeInInspect(page, text)),
  }));
  yield {
    work: `Cold link to one transcript (${run.events.length} events)`,
    unit: 'ms',
    ours,
    reference: { name: INSPECT, value: theirs },
    target: { timesFaster: 2 },
  };
}
