import { openSync, readSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '@/cli/files';
import { type ReadOptions, readPaths } from '@/cli/read-paths';
import { withProgress } from '@/cli/terminal';
import { mayRaiseQuestions } from '@/lib/judge/judge-run';
import type { SecretFilter } from '@/lib/judge/secrets';
import { compareText } from '@/lib/text/order';
import { digest } from '@/lib/model/id';
import type { Run } from '@/lib/model/run';

/** They wait on disk, and can be gone through again and again. */
export interface RunsToJudge extends Iterable<Run> {
  count: number;
  /** Before any sample was drawn. */
  all: number;
}

/**
 * Reads the PATHs once, and learns the secrets of every run. A sample is the runs whose ids hash lowest, so a
 * larger one holds a smaller one.
 */
export async function readRuns(
  paths: readonly string[],
  options: ReadOptions & { sample?: number },
  secrets: SecretFilter,
): Promise<RunsToJudge> {
  const file = openSync(join(scratchFolder(), 'runs'), 'a+');
  const places: { rank: string; start: number; length: number }[] = [];
  let end = 0;
  for await (const { runs } of withProgress('Looking for secrets', readPaths(paths, options))) {
    for (const run of runs) {
      secrets.learn(run);
      if (!mayRaiseQuestions(run)) continue;
      const bytes = Buffer.from(JSON.stringify({ ...run, raw: null }));
      writeFileSync(file, bytes);
      places.push({ rank: digest(`judge ${run.id}`, 12), start: end, length: bytes.length });
      end += bytes.length;
    }
  }
  // In this order, what is done when the command stops is a random sample too.
  const chosen = places.sort((a, b) => compareText(a.rank, b.rank)).slice(0, options.sample);
  return {
    count: chosen.length,
    all: places.length,
    *[Symbol.iterator]() {
      for (const { start, length } of chosen) {
        const bytes = Buffer.allocUnsafe(length);
        yield JSON.parse(bytes.toString('utf8', 0, readSync(file, bytes, 0, length, start))) as Run;
      }
    },
  };
}
