import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { inBrowser } from '@/e2e/bench/browser';
import { asJaeger } from '@/e2e/bench/data/as-jaeger';
import { longRunOf } from '@/e2e/bench/data/long-run';
import { openRuns, timeToTranscript } from '@/e2e/bench/journeys';
import { JAEGER, startJaeger, timeInJaeger } from '@/e2e/bench/peers/jaeger';
import { medians, type Row } from '@/e2e/bench/row';
import type { Workspace } from '@/e2e/bench/workspace';

export const EVENTS = 10_000;

async function fileOf(workspace: Workspace, name: string, content: () => unknown): Promise<string> {
  const write = (folder: string): Promise<void> =>
    writeFile(join(folder, 'run.json'), JSON.stringify(content()));
  return join(await workspace.made(name, write), 'run.json');
}

export function longRunFile(workspace: Workspace, events: number): Promise<string> {
  return fileOf(workspace, `run-${events}`, () => longRunOf(events));
}

export async function dropLongRun(workspace: Workspace, page: Page, events: number): Promise<number> {
  const file = await longRunFile(workspace, events);
  await openRuns(page, (await workspace.serve('dist/app')).url);
  return timeToTranscript(page, file);
}

export async function* longRun(workspace: Workspace): AsyncIterable<Row> {
  const spans = await fileOf(workspace, `spans-${EVENTS}`, () => asJaeger(longRunOf(EVENTS)));
  const jaeger = await startJaeger(workspace);
  const { ours, theirs } = await medians(workspace.repeats, async () => ({
    ours: await inBrowser((page) => dropLongRun(workspace, page, EVENTS)),
    theirs: await inBrowser((page) => timeInJaeger(page, jaeger.url, spans)),
  })).finally(jaeger.stop);
  yield {
    work: 'A 10,000-event run, from drop to first rows',
    unit: 'ms',
    ours,
    reference: { name: JAEGER, value: theirs },
    target: { timesFaster: 1.5 },
  };
}
