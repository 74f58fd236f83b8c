import type { Remote } from 'comlink';
import type { ExplainedRun } from '@/lib/analysis/explain';
import { jsonText } from '@/lib/model/passages';
import type { Run } from '@/lib/model/run';
import { openRelease, withRuns } from './assembly';
import { ENGINE_FILES } from '@/lib/workers/assets';
import { atLatest } from './live/latest';
import type { Release } from './releases';
import type { ReplayedCall, RunRequest, RunWorker } from './run.worker';
import { unpack } from '@/lib/workers/parcel';
import { callWorker, sharedWorker } from '@/lib/workers/worker';

/** A run of a release, or one that was made in the page. */
export type RunSource = { release: Release; id: string } | { run: Run };

/** Runs have a worker of their own, so that opening one never waits for an import or a pass. */
export const startRunReader = (): unknown => sharedWorker(ENGINE_FILES.runWorker);

function withReader<Result>(task: (reader: Remote<RunWorker>) => Promise<Result>): Promise<Result> {
  return callWorker(sharedWorker(ENGINE_FILES.runWorker), task);
}

async function requestFor(source: RunSource): Promise<RunRequest> {
  if ('run' in source) return source;
  const [release, id] = [atLatest(source.release), source.id];
  return { release: await openRelease(release), version: `${release.version}:${release.workVersion}`, id };
}

/** A run with the user's work on it, or null if the release has no such run. */
export async function readRun(release: Release, id: string): Promise<Run | null> {
  const opened = await openRelease(release);
  return withReader((reader) => reader.readRun(opened, id));
}

export async function explainRun(source: RunSource, labels: string): Promise<ExplainedRun | null> {
  const request = await requestFor(source);
  return withReader(async (reader) => {
    const parcel = await reader.explainRun(request, labels);
    return parcel && unpack(parcel);
  });
}

export async function compareRuns(
  release: Release,
  ids: readonly string[],
): ReturnType<RunWorker['compareRuns']> {
  const requests = await Promise.all(ids.map((id) => requestFor({ release, id })));
  return withReader((reader) => reader.compareRuns(requests));
}

export async function replayRun(source: RunSource, strict: boolean): Promise<ReplayedCall[]> {
  const request = await requestFor(source);
  return withReader((reader) => reader.replayRun(request, strict));
}

/** A worker writes it, and hands over a blob: even receiving a large one as text would hold up the page. */
export async function readRawRecord(source: RunSource): Promise<Blob> {
  if ('run' in source) return new Blob([jsonText(source.run.raw ?? source.run, 2)]);
  return withRuns(source.release, (worker, release) => worker.readRawRecord(release, source.id));
}
