import { spawn } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { largeLog } from '@/e2e/fixtures/logs/inspect';
import { COMMAND, finished } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';

// Either file is past the largest JSON value that is read whole, and larger than the heap.
test.each(['eval', 'json'] as const)(
  'an Inspect .%s of 250 MB is read a sample at a time',
  { tags: ['slow'] },
  async (format) => {
    const folder = folderOf({ log: '' });
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const piece of largeLog(format, 250)) appendFileSync(join(folder, 'log'), piece);
    const { code, stdout } = await finished(
      spawn(process.execPath, ['--max-old-space-size=200', COMMAND, 'tables', folder]),
    );
    expect([code, stdout]).toEqual([0, expect.stringContaining('0.500 (125/250)')]);
    expect(stdout).toContain('1 matches, 0 differ');
  },
);
