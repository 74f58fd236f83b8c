import { execFileSync, spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { judgeCommand, pathsOf } from './JudgeOffer';

const hasShell = spawnSync('sh', ['-c', ':']).status === 0;

test.runIf(hasShell)('a shell reads each name in the command as one argument, and runs nothing in it', () => {
  const names = ["Ann's logs", '$(echo no); `echo no`', '~', '*'];
  const command = judgeCommand([...names, '--strict'], ' llama3:8b ', '');
  const printed = execFileSync('sh', ['-c', command.replace('hoplens judge', "printf '%s\\n'")], {
    encoding: 'utf8',
  });
  expect(printed.trim().split('\n')).toEqual([
    ...names,
    './--strict',
    ...'--model llama3:8b --base-url URL --out verdicts.jsonl'.split(' '),
  ]);
});

test('a published site offers no command, since its reader has none of its files', () => {
  expect(pathsOf({ packed: {} as never, imports: [] })).toBeNull();
  expect(pathsOf({ packed: {} as never, paths: ['/data/runs'], imports: [] })).toEqual(['/data/runs']);
});
