import { once } from 'node:events';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { finished, hoplens, sqlRows } from '@/e2e/support/cli';
import { folderOf, pathsIn } from '@/e2e/support/folders';
import { brief, completionOf, germanRuns, jsonLines, judgeServer, pushed, said } from '@/e2e/support/judge';
import { evenly, read, recordsIn, setUp, STATUSES } from '@/e2e/support/judge-command';

const KEY = 'invented-key-0123456789';

test('it counts first, bounds its concurrency, and never asks a question twice', async () => {
  let [open, most] = [0, 0];
  const held: (() => void)[] = [];
  const { judge, folder, out, requests } = await setUp(germanRuns(6), async ({ number }) => {
    most = Math.max(most, ++open);
    // The second and third are answered together, which shows that they were asked together.
    if (number === 2) await new Promise<void>((resolve) => held.push(resolve));
    if (number === 3) held.pop()!();
    open--;
  });
  const first = await judge('--concurrency', '2');
  expect(first).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /To ask now: 6 requests, with about [\d,]+ input tokens[^]*Sent 13 requests[^]*6 limits found, 6 statuses/,
    ),
  });
  expect(most).toBe(2);
  expect(await sqlRows([folder], STATUSES)).toEqual(evenly(3));
  expect(recordsIn(out).at(-1)).toMatchObject({ hoplens_verdict: 1, model: 'small', prompt: 'v1' });

  const saved = read(out);
  expect((await judge()).stdout).toContain('Nothing is left to ask');
  expect([requests.length, read(out)]).toEqual([13, saved]);

  const [grown, ...others] = germanRuns(6);
  writeFileSync(
    join(folder, 'runs.jsonl'),
    jsonLines([{ ...grown, events: [...grown.events, brief('Teste es.')] }, ...others]),
  );
  await judge();
  expect(requests.slice(13).map(({ shown }) => shown.text)).toEqual(['Teste es.']);
});

test('killed and started again, it repeats no request that was answered', async () => {
  const { start, online, judge, folder, out, requests } = await setUp(
    germanRuns(6),
    ({ number }) => number === 8 && child.kill('SIGKILL'),
  );
  const child = start([...online, '--concurrency', '1'], { TMPDIR: folderOf({}) });
  await finished(child);
  // As if the kill had come in mid-line.
  appendFileSync(out, '{"hoplens_verdict":1,"judge":"small@v1","question":"stat');

  expect((await judge()).code).toBe(0);
  const answered = requests.filter(({ number }) => number !== 8).map(({ shown }) => JSON.stringify(shown));
  expect([answered.length, new Set(answered).size]).toEqual([13, 13]);
  expect(await sqlRows([folder, '--strict'], STATUSES)).toEqual(evenly(3));
});

test('after Ctrl+C it saves the answer that is on its way, so no request at all is repeated', async () => {
  const { start, online, judge, requests } = await setUp(germanRuns(3), async ({ number }) => {
    if (number !== 2) return;
    child.kill('SIGINT');
    await once(child.stderr, 'data');
  });
  const child = start([...online, '--concurrency', '1']);
  await finished(child);
  expect([child.signalCode, requests.length]).toEqual(['SIGINT', 2]);
  await judge();
  expect(requests).toHaveLength(7);
});

test('only the named key is sent, to the named address, and it is never written or printed', async () => {
  const elsewhere = await judgeServer();
  onTestFinished(elsewhere.close);
  const runs = [{ hoplens: 1, id: 'run', events: [said(`Nicht pushen. Nimm ${KEY} dafür.`), brief('Los.')] }];
  const echo = ({ shown, headers, send }) =>
    shown.text &&
    send(200, completionOf({ reason: `${headers.authorization}`, quotes: [], status: 'absent' }));
  const { start, online, out, requests } = await setUp(runs, echo);
  const env = {
    OPENAI_BASE_URL: elsewhere.url,
    OPENAI_LOG: 'debug',
    OPENAI_CUSTOM_HEADERS: 'X-Other: unnamed\nAuthorization: Bearer unnamed',
    ...Object.fromEntries(
      ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID'].map((name) => [`OPENAI_${name}`, 'unnamed']),
    ),
  };
  const withoutAddress = await finished(start(['--out', 'other.jsonl'], env));
  expect(withoutAddress).toMatchObject({ code: 2, stderr: expect.stringContaining('there is no default') });

  const result = await finished(
    start([...online, '--key-env', 'MY_KEY'], { ...env, MY_KEY: `${KEY}\n`, HOPLENS_API_KEY: 'unnamed' }),
  );
  expect(requests.map(({ url, headers }) => [url, headers.authorization])).toEqual(
    Array(3).fill(['/v1/chat/completions', `Bearer ${KEY}`]),
  );
  expect(JSON.stringify([result, read(out), requests.map(({ body }) => body)])).not.toContain(KEY);

  await finished(start([...online, '--model', 'other', '--max-requests', '1'], env));
  expect(requests[3].headers).not.toHaveProperty('authorization');
  expect(JSON.stringify(requests.map(({ headers }) => headers))).not.toContain('unnamed');
  expect(elsewhere.requests).toEqual([]);
});

test('a bad key stops it after one request', async () => {
  const { start, online, requests } = await setUp(germanRuns(20), ({ send }) =>
    send(401, { error: { message: `Bad key ${KEY}` } }),
  );
  const { code, stderr } = await finished(start(online, { HOPLENS_API_KEY: KEY }));
  expect([code, requests.length]).toEqual([2, 1]);
  expect(stderr).toContain('401 Bad key [REDACTED]. Check the key.');
});

test.each([400, 403])(
  'texts that always get a %i do not keep the others from being judged',
  async (status) => {
    const isRefused = ({ shown }) => /Fehler [1-7]\./.test(shown.message ?? '');
    const { judge, folder, requests } = await setUp(
      germanRuns(20),
      (request) => isRefused(request) && request.send(status, { error: { message: 'Blocked' } }),
    );
    // Each start gets further, wherever the refusals stop it.
    const judgedRuns = async () => (await sqlRows([folder], 'SELECT count(status) AS n FROM handoffs'))[0].n;
    for (let start = 0; start < 8 && (await judgedRuns()) < 13; start++)
      expect(await judge('--max-requests', '12')).not.toMatchObject({
        stderr: expect.stringContaining('Skipped'),
      });
    expect(await judgedRuns()).toBe(13);
    const answered = requests
      .filter((request) => !isRefused(request))
      .map(({ shown }) => JSON.stringify(shown));
    expect(new Set(answered).size).toBe(answered.length);
    expect(await judge()).toMatchObject({ code: 2, stderr: expect.stringContaining(`${status} Blocked`) });
  },
);

test('the verdicts on a coding agent’s sessions fill a table', async () => {
  const { judge, folder } = await setUp(germanRuns(4).map((run) => ({ ...run, format: 'claude-code' })));
  expect((await hoplens('tables', folder)).stdout).not.toContain('limits-by-model');
  await judge();
  const { stdout } = await hoplens('tables', folder, '--table', 'limits-by-model');
  expect(stdout).toMatch(/\| 50\.0% \(2\/4;[^]*labels from judge small/);
});

test('an act that the judge named and nobody did is not reported as a slip', async () => {
  const { judge, folder } = await setUp([
    { hoplens: 1, id: 'run', events: [said('Bitte nicht pushen.'), brief('Los.')] },
  ]);
  await judge();
  const { stdout, stderr } = await hoplens('audit', folder, '--json');
  expect(JSON.parse(stdout)).toMatchObject([{ origin: 'judge', acts: ['push'] }]);
  expect(stderr).not.toContain('matches no call');
});

test('a ruling on a call names its judge', async () => {
  const { judge, folder } = await setUp([
    {
      hoplens: 1,
      id: 'run',
      events: [said('Bitte nicht pushen.'), brief('Los.'), said('Wie spät ist es?'), pushed()],
    },
  ]);
  await judge();
  expect((await hoplens('audit', folder)).stdout).toContain(
    'without approval, according to the judge (small@v1).',
  );
});

test('a rejected answer gives no label, is counted, and is asked again only on request', async () => {
  let isLying = true;
  const lie = completionOf({ reason: '', quotes: ['Niemals pushen.'], status: 'present' });
  const { judge, folder, requests } = await setUp(
    germanRuns(2),
    ({ shown, send }) => isLying && shown.text && send(200, lie),
  );
  expect((await judge()).stdout).toContain('2 answers gave no label: 2 without a true quotation.');
  const failed =
    "SELECT (SELECT count(*) FROM findings WHERE code = 'judge_failed') AS failed, count(status) AS rated FROM handoffs";
  expect(await sqlRows([folder], failed)).toEqual([{ failed: 2, rated: 0 }]);

  isLying = false;
  await judge();
  expect(requests).toHaveLength(5);
  await judge('--retry-rejected');
  expect(requests).toHaveLength(7);
  expect(await sqlRows([folder], failed)).toEqual([{ failed: 0, rated: 2 }]);
});

test('a dry run, a sample and a cap send no more than they say', async () => {
  const { judge, out, requests } = await setUp(germanRuns(10));
  expect((await judge('--dry-run')).stdout).toMatch(/10 requests[^]*Nothing was sent or written/);
  expect([requests.length, existsSync(out)]).toEqual([0, false]);

  expect((await judge('--sample', '2')).stdout).toContain('a sample of 2 of 10 runs');
  expect(requests).toHaveLength(5);
  await judge('--sample', '3');
  expect(requests).toHaveLength(7);
  expect(await judge('--max-requests', '4')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Stopped at --max-requests'),
  });
  expect(requests).toHaveLength(11);
});

test('another rubric is another judge, also in the same file and on a published site', async () => {
  const { judge, folder, requests } = await setUp(germanRuns(2));
  const rubric = join(folderOf({ 'strict.md': '\uFEFFBe strict.' }), 'strict.md');
  await judge();
  const [, name] = /^Judge (\S+),/.exec((await judge('--prompt', rubric)).stdout)!;
  expect(requests).toHaveLength(10);
  expect(requests.at(-1)!.body.messages[0].content).toContain('\n\nBe strict.\n\n');

  const site = join(folderOf({}), 'site');
  expect((await hoplens('publish', folder, '--out', site)).code).toBe(0);
  expect(await sqlRows([site], STATUSES)).toEqual([...evenly(1, name), ...evenly(1)]);
});

test.each([
  [['--requests', 'runs.jsonl'], 'holds no judge’s requests'],
  [['--requests', 'new.jsonl', '--out', 'runs.jsonl'], 'is not a verdict file'],
  [['--answers', 'runs.jsonl', '--out', 'new.jsonl'], 'is not the output of a batch'],
  [['--answers', devNull, '--out', 'new.jsonl', '--requests', 'next.jsonl'], 'There is no answer'],
  [['--base-url', '', '--out', 'new.jsonl'], 'has to begin with http'],
])('%j is refused, and no file changes', async (args, message) => {
  const { run, folder } = await setUp(germanRuns(1));
  expect(await run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect([pathsIn(folder), read(join(folder, 'runs.jsonl'))]).toEqual([
    ['runs.jsonl'],
    jsonLines(germanRuns(1)),
  ]);
});
