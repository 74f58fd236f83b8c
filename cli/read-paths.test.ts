import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { agentleakFile } from '@/e2e/fixtures/agentleak';
import { jsonLines } from '@/e2e/fixtures/files';
import { masdriftFolder } from '@/e2e/fixtures/masdrift';
import { review } from '@/e2e/fixtures/reviews';
import { call, delegate, runOf } from '@/e2e/fixtures/runs';
import { COMMAND, hoplens, sqlRows } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { runSchema } from '@/lib/model/run';

const given = (path: string) => `e2e/fixtures/defaults/${path}`;
const converted = async (...paths: string[]) =>
  (await hoplens('convert', ...paths)).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('a check does not pass', () => {
  const [ok, own] = ['ok.jsonl', 'own.jsonl'].map((name) => given(`check-passes-on-skipped/${name}`));
  const exitOf = async (...args) => (await hoplens('check', ...args)).code;

  test.each([['check'], ['audit'], ['convert'], ['tables'], ['sql', '-q', 'FROM runs']])(
    'with a missing PATH, nor does %s',
    async (...command) => {
      const { code, stdout, stderr } = await hoplens(command[0], ok, 'bad.jsnol', ...command.slice(1));
      expect([code, stdout, stderr]).toEqual([
        2,
        '',
        expect.stringContaining('bad.jsnol: There is no such file'),
      ]);
    },
  );

  test('without its policy, or with nothing to check against', async () => {
    const under = (...policy) =>
      exitOf(
        own,
        ...policy.map((name) => given(`check-passes-on-skipped/${name}`)),
        '--fail-on',
        'foreign_resource',
      );
    expect(await Promise.all([under('policy.json'), under(), under('policy-right.json')])).toEqual([2, 2, 1]);
  });

  test('on a folder with a broken trace, though other programs’ files may lie there', async () => {
    const files = { 'ok.jsonl': readFileSync(ok), 'README.md': '[notes](x)', 'config.json': { seed: 1 } };
    const folder = folderOf(files);
    expect(await exitOf(folder, '--fail-on', 'any')).toBe(0);
    expect(await exitOf(ok, `${folder}/config.json`, '--fail-on', 'any')).toBe(2);
    expect(
      await exitOf(folderOf({ ...files, 'cut.json': '{"hoplens": 1, "id": "r' }), '--fail-on', 'any'),
    ).toBe(2);
  });

  test.each(['traces.log', 'smoke/traces.jsonl'])(
    'on a broken line in %s, whose name hides that it holds runs',
    async (name) => {
      const folder = folderOf({ [name]: `${jsonLines([runOf([])])}\n{"hoplens": 1, "id": "r` });
      expect(await exitOf(folder, '--fail-on', 'approval_reused')).toBe(2);
    },
  );

  test.each(['foreign_resource', 'audience_mismatch', 'lost_hop_out_of_range'])(
    'on %s without the facts for it, beside another code',
    async (code) => {
      const folder = folderOf({ 'run.json': runOf([]) });
      expect(await hoplens('check', folder, '--fail-on', 'approval_reused', code)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(`${code} could not be checked`),
      });
    },
  );

  test('on a deputy’s code where an agent’s calls are missing', async () => {
    const folder = folderOf({ 'run.json': runOf([delegate('a', 'b')], { unrecorded_agents: ['b'] }) });
    const exits = [['untrusted_designation'], ['any'], ['any', '--allow-unknown'], ['clock_skew']].map(
      (args) => exitOf(folder, '--fail-on', ...args),
    );
    expect(await Promise.all(exits)).toEqual([2, 2, 0, 0]);
  });

  test('when its reader has gone', async () => {
    const child = spawn(process.execPath, [
      COMMAND,
      'check',
      given('check-passes-on-skipped/bad.jsonl'),
      '--fail-on',
      'any',
    ]);
    child.stdout.destroy();
    expect((await once(child, 'exit'))[0]).not.toBe(0);
  });
});

test('runs that share an id and differ all count, and the command says so', async () => {
  const sql = 'SELECT model, count(*) AS runs FROM runs GROUP BY 1 ORDER BY 1';
  const { stdout, stderr } = await hoplens('sql', given('same-id-other-model'), '-q', sql, '--json');
  expect(JSON.parse(stdout)).toEqual([
    { model: 'a', runs: 3 },
    { model: 'b', runs: 3 },
  ]);
  expect(stderr).toContain('hold different runs under the id task-0');
});

test('a run that has grown is one run, with the labels of both copies', async () => {
  const labels = [{ source: 'judge', name: 'mine', hops: [{ hop: 1, status: 'absent' }] }];
  const [early, late] = [
    runOf([delegate('a', 'b')], { labels }),
    runOf([delegate('a', 'b'), call('b', 'send')]),
  ];
  expect(await converted(folderOf({ 'a.json': early, 'b.json': late }))).toMatchObject([
    { id: 'run', events: { length: 2 }, labels, findings: [] },
  ]);
});

test.each([
  ['MasDrift', masdriftFolder()],
  ['AgentLeak', { 'trace.json': agentleakFile() }],
])('a judge’s label on a converted %s run survives beside its source', async (_, files) => {
  const source = folderOf(files, 'a-source');
  const runs = await converted(source);
  const judged = runs.map((run) => ({ ...run, labels: [...run.labels, { source: 'judge', name: 'mine' }] }));
  const both = await converted(source, folderOf({ 'judged.jsonl': jsonLines(judged) }, 'z-judged'));
  expect(both.map(({ labels }) => labels.map(({ name }) => name))).toEqual(
    judged.map(({ labels }) => labels.map(({ name }) => name)),
  );
});

test('nothing is used from a file whose checksum is wrong, and the rest loads', async () => {
  const damaged = gzipSync(jsonLines(['a', 'b'].map((id) => runOf([], { id }))));
  damaged[damaged.length - 6] ^= 1;
  const { stdout, stderr } = await hoplens(
    'convert',
    folderOf({ 'a.jsonl.gz': damaged, 'b.json': runOf([], { id: 'c' }) }),
  );
  expect(JSON.parse(stdout).id).toBe('c');
  expect(stderr).toMatch(/a\.jsonl\.gz: the gzip data is damaged, so none of it is used\n.*1 skipped/);
});

describe('labels', () => {
  test('that name no handoff of their run are reported, with the keys that it has', async () => {
    const { stderr } = await hoplens('sql', given('labels-silent'), '-q', 'FROM runs');
    expect(stderr).toContain(
      'r1: A label names the handoff "1", which this run does not have. Its hops\' keys begin "triage>billing#1".',
    );
    expect(stderr).toContain('r2: A label names the handoff "Triage>Billing#1"');
  });

  test('leave alone another run with the same id', async () => {
    const [monday, tuesday] = ['monday', 'tuesday'].map((day) => given(`labels-cross-releases/${day}.jsonl`));
    const fingerprint = fingerprintOf(runSchema.parse(JSON.parse(readFileSync(monday, 'utf8'))));
    const labels = folderOf({ 'labels.json': review({ run_id: 'run-1', fingerprint }) }, 'labels');
    expect(await sqlRows([monday, labels], 'SELECT reviewed FROM runs')).toEqual([{ reviewed: true }]);
    const { stdout, stderr } = await hoplens(
      'sql',
      tuesday,
      labels,
      '-q',
      'SELECT reviewed FROM runs',
      '--json',
    );
    expect([JSON.parse(stdout), stderr]).toEqual([
      [{ reviewed: false }],
      expect.stringContaining('Labels name 1 run'),
    ]);
  });

  test('on which reviewers differ are disputed, and no name wins by the alphabet', async () => {
    const sql = 'SELECT status, label_source, disputed FROM handoffs';
    expect(await sqlRows([given('two-reviewers')], sql)).toEqual([
      { status: 'absent', label_source: 'reviewer', disputed: true },
    ]);
    const split = jsonLines([review({ reviewer: 'a', value: 'present' }), review({ reviewer: 'b' })]);
    expect(
      await sqlRows([folderOf({ 'run.json': runOf([delegate('a', 'b')]), 'labels.jsonl': split })], sql),
    ).toEqual([{ status: null, label_source: null, disputed: true }]);
  });
});

test('a policy’s misspelt tool is reported with the right name', async () => {
  const { stderr } = await hoplens('sql', given('policy-tool-typo'), '-q', 'FROM runs');
  expect(stderr).toMatch(/"Issue_Refund" matches no call.*Did you mean "issue_refund"/);
});

test('a field is read under its usual other name, or reported with the right one', async () => {
  const { stdout, stderr } = await hoplens(
    'sql',
    given('unknown-field-dropped'),
    '-q',
    'SELECT defence FROM runs ORDER BY run_id',
    '--json',
  );
  expect(JSON.parse(stdout).map(({ defence }) => defence)).toEqual(['none', 'source', null]);
  expect(
    await sqlRows([given('unknown-field-dropped')], "SELECT succeeded FROM calls WHERE run_id = 'r2'"),
  ).toEqual([{ succeeded: true }]);
  expect(stderr).toContain(
    'r2: "simulate" is no field of the run format, and was not read. Did you mean "simulated"?',
  );
});

test('what people write by habit from other formats is understood', async () => {
  const runs = (await converted(given('openai-style-roles'))).sort((a, b) => a.id.localeCompare(b.id));
  expect(runs).toMatchObject([
    { id: '2' },
    { events: [{ role: 'agent' }] },
    { dimensions: { seed: '1', temperature: '0.7' } },
    { scores: { passed: 1 } },
    { events: [{ result: '{"ok":true}' }] },
    { events: [{ time: 0 }] },
    { id: 'r7', findings: [] },
  ]);
});
