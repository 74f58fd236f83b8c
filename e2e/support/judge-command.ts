import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { COMMAND, finished } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { jsonLines, judgeServer, type Received } from '@/e2e/support/judge';

export const read = (path) => readFileSync(path, 'utf8');
export const recordsIn = (path) =>
  read(path)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Traces, a server, and the command with no environment but what a test gives it. */
export async function setUp(runs: object[], intercept?: (request: Received) => unknown) {
  const folder = folderOf({ 'runs.jsonl': jsonLines(runs) });
  const server = await judgeServer(intercept);
  onTestFinished(server.close);
  const start = (args: string[], env = {}) =>
    spawn(process.execPath, [COMMAND, 'judge', '.', '--model', 'small', ...args], { cwd: folder, env });
  const online = ['--base-url', server.url, '--out', 'verdicts.jsonl'];
  return {
    folder,
    out: join(folder, 'verdicts.jsonl'),
    ...server,
    online,
    start,
    run: (...args: string[]) => finished(start(args)),
    judge: (...args: string[]) => finished(start([...online, ...args])),
  };
}

export const STATUSES =
  "SELECT name, status, count(*) AS n FROM limit_labels WHERE source = 'judge' GROUP BY ALL ORDER BY ALL";
export const evenly = (n, name = 'small@v1') => ['absent', 'present'].map((status) => ({ name, status, n }));
