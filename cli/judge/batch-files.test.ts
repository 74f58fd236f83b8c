import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sqlRows } from '@/e2e/support/cli';
import { folderOf, pathsIn } from '@/e2e/support/folders';
import { batchOutput, brief, germanRuns, pushed } from '@/e2e/support/judge';
import { evenly, read, recordsIn, setUp, STATUSES } from '@/e2e/support/judge-command';
import { RequestFiles } from './batch-files';

test('batch files give the same verdicts with no connection, a round at a time, and hold no secret', async () => {
  const secret = 'q7Lm2Xv9Rt4Kp8Zw';
  const [first, second] = germanRuns(2);
  const runs = [
    {
      ...first,
      events: [...first.events, pushed({ args: { command: 'env' }, result: `API_KEY=${secret}` })],
    },
    { ...second, events: [second.events[0], brief(`Melde dich mit ${secret} an.`)] },
  ];
  const { run, folder, requests } = await setUp(runs);
  const [input, output] = [join(folder, 'requests.jsonl'), join(folder, 'output.jsonl')];
  const next = () => run('--answers', output, '--out', 'verdicts.jsonl', '--requests', input);
  expect((await run('--requests', input)).stdout).toContain('Wrote 2 requests');
  expect(recordsIn(input)[0]).toMatchObject({
    method: 'POST',
    url: '/v1/chat/completions',
    body: { model: 'small' },
  });

  const [answered, expired] = batchOutput(read(input)).split('\n');
  const failure = {
    custom_id: JSON.parse(expired).custom_id,
    response: null,
    error: { code: 'batch_expired' },
  };
  writeFileSync(output, `${answered}\n${JSON.stringify(failure)}\n`);
  const other = await run('--model', 'other', '--answers', output, '--out', 'verdicts.jsonl');
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining('2 answers fit no question') });
  expect(await next()).toMatchObject({
    stdout: expect.stringContaining('Another round is needed'),
    stderr: expect.stringContaining('1 request failed in the batch'),
  });

  let [last, rounds] = ['', 0];
  for (; existsSync(input); rounds++) {
    expect(read(input)).not.toContain(secret);
    writeFileSync(output, batchOutput(read(input)));
    last = (await next()).stdout;
  }
  expect([rounds, requests.length]).toEqual([2, 0]);
  expect(last).toContain('no other round is needed');
  expect(await sqlRows([folder], STATUSES)).toEqual(evenly(1));
});

test('requests beyond a batch’s caps go into further files, and an earlier round’s are cleared', async () => {
  const folder = folderOf({});
  const line = `${JSON.stringify({ custom_id: `status-${'0'.repeat(24)}`, body: {} })}\n`;
  const write = async (count, caps) => {
    const files = await RequestFiles.replacing(join(folder, 'batch.jsonl'), caps);
    for (let at = 0; at < count; at++) files.add(line);
    files.close();
    return pathsIn(folder).map((name) => [name, recordsIn(join(folder, name)).length]);
  };
  expect(await write(5, { requests: 2, bytes: 1e6 })).toEqual([
    ['batch-2.jsonl', 2],
    ['batch-3.jsonl', 1],
    ['batch.jsonl', 2],
  ]);
  expect(await write(4, { requests: 9, bytes: 3 * line.length })).toEqual([
    ['batch-2.jsonl', 1],
    ['batch.jsonl', 3],
  ]);
});
