import { expose, transfer } from 'comlink';
import { type Analysis, analyse } from '@/lib/analysis/analyse';
import { explain, type ExplainedRun, isVeryLong } from '@/lib/analysis/explain';
import { answerOf, replay, type Replayed } from '@/lib/analysis/replay/replay';
import type { Outcome } from '@/lib/guard';
import { compare, type Comparison } from '@/lib/analysis/comparison';
import { recent } from '@/lib/tasks/recent';
import type { Run } from '@/lib/model/run';
import { pack, type Parcel } from '@/lib/workers/parcel';
import { RunFiles } from './run-files';
import { type OpenRelease, type ReleaseAddress, withoutImports } from './stored-release';
import { storedWorkOn } from './stored-work';

/** A run of a release, or one that was made in the page. `version` covers the release and the user's work. */
export type RunRequest = { release: OpenRelease; version: string; id: string } | { run: Run };

/** With the user's work on it, and without its raw record, which is fetched when it is opened. */
async function readRun(release: OpenRelease, id: string): Promise<Run | null> {
  const run = await (await RunFiles.open(release)).run(id);
  return run && (await storedWorkOn(release, [run]))({ ...run, raw: null });
}

// The replay comes next, and needs the same analysis.
const last = recent<Analysis | null>(1);

async function analyseRun(request: RunRequest): Promise<Analysis | null> {
  if ('run' in request) return analyse(request.run);
  return last(JSON.stringify([request.version, request.id]), async () => {
    const run = await readRun(request.release, request.id);
    return run && analyse(run);
  });
}

/** The page has the call and its designations already, and would be slow to decode thousands of them again. */
export interface ReplayedCall extends Pick<Replayed, 'seq' | 'outcome' | 'skipped'> {
  answer: Outcome | null;
  /** The target's place among the call's designations, or -1. */
  targetAt: number;
}

const runWorker = {
  readRun,
  async explainRun(request: RunRequest, labels: string): Promise<Parcel<ExplainedRun> | null> {
    const analysis = await analyseRun(request);
    return analysis && transfer(...pack(explain(analysis, labels), isVeryLong(analysis.run)));
  },
  async replayRun(request: RunRequest, strict: boolean): Promise<ReplayedCall[]> {
    const analysis = await analyseRun(request);
    const replayed = analysis ? await replay(analysis, { strict }) : [];
    return replayed.map((one) => {
      const { seq, outcome, skipped, target } = one;
      const targetAt = (target && analysis?.designations.get(seq)?.indexOf(target)) ?? -1;
      return { seq, outcome, skipped, targetAt, answer: answerOf(one) };
    });
  },
  /** Of those that the release has. `found` says which these are. */
  async compareRuns(requests: RunRequest[]): Promise<{ comparison: Comparison; found: boolean[] }> {
    const analyses = await Promise.all(requests.map(analyseRun));
    return { comparison: compare(analyses.filter((one) => one !== null)), found: analyses.map(Boolean) };
  },
};

export type RunWorker = typeof runWorker;

/** From the top of the page: the packed run that the app is about to ask for. */
export interface Preload {
  preload?: { address: ReleaseAddress; id: string };
}

const SHORT_RUN_EVENTS = 200;

addEventListener('message', ({ data: { preload } }: MessageEvent<Preload>) => {
  if (!preload) return;
  readRun(withoutImports(preload.address), preload.id)
    // The real analysis then finds its code compiled.
    .then((run) => run && run.events.length < SHORT_RUN_EVENTS && explain(analyse(run)))
    // The app asks again, and reports what is wrong.
    .catch(() => undefined);
});

expose(runWorker);
