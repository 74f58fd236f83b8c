import { describe, expect, test } from 'vitest';
import { Conversation, uuidOf } from '@/e2e/fixtures/claude-code';
import { importFiles, jsonLines, memoryFile } from '@/e2e/fixtures/files';
import { codex } from '@/e2e/fixtures/logs/codex';
import { REQUEST, START } from '@/e2e/fixtures/logs/common';
import { opencode } from '@/e2e/fixtures/logs/opencode';
import { outline } from '@/e2e/support/outline';
import type { Run } from '@/lib/model/run';
import { batchesIn } from '@/lib/release/ingest/batches';
import { readFiles } from '@/lib/release/ingest/read-files';
import { Spool } from '@/lib/release/ingest/spool';

/** The origin runs `one` and `two`. Each fork adds a command of its own name to what it inherits. */
const TREE = {
  origin: { from: null, commands: ['one', 'two'] },
  early: { from: 'origin', commands: ['one', 'early'] },
  late: { from: 'origin', commands: ['one', 'two', 'late'] },
  later: { from: 'late', commands: ['one', 'two', 'late', 'later'] },
} as const;
type Name = keyof typeof TREE;
const NAMES = Object.keys(TREE) as Name[];

function codexFile(name: Name) {
  const idOf = (one: Name) => `0190000${NAMES.indexOf(one)}-0000-7000-8000-000000000000`;
  const metaOf = (one: Name) => ({ id: idOf(one), forked_from_id: TREE[one].from && idOf(TREE[one].from) });
  const headersOf = (one: Name | null): object[] =>
    one ? [{ type: 'session_meta', payload: metaOf(one) }, ...headersOf(TREE[one].from)] : [];
  const lines = TREE[name].commands.flatMap((cmd) => [
    ...(cmd === name ? [codex.event({ type: 'task_started', turn_id: idOf(name) })] : []),
    ...codex.call(cmd, 'exec_command', { cmd }, codex.exited(0)),
  ]);
  const replayed = [...headersOf(TREE[name].from), ...codex.typed(REQUEST), ...lines];
  return jsonLines(codex.rollout(metaOf(name), replayed, 60 * NAMES.indexOf(name)));
}

function opencodeFile(name: Name) {
  const { session, user, reply, tool } = opencode;
  const at = (one: string) => START + 60_000 * Math.max(NAMES.indexOf(one as Name), 0);
  const replies = TREE[name].commands.map((command) => {
    // Some providers give every call one id.
    const { info, parts } = reply(tool('call_0', 'bash', { command }, { output: '', metadata: { exit: 0 } }));
    return { parts, info: { ...info, time: { created: at(command) + 1000 } } };
  });
  return session({ id: `ses_${name}`, time: { created: at(name) } }, [user(REQUEST), ...replies]);
}

function claudeFiles() {
  const run = (session: Conversation, command: string) => {
    session.call('Bash', { command });
    return session;
  };
  const origin = new Conversation();
  origin.user(REQUEST);
  const early = run(origin, 'one').fork(uuidOf('early'));
  const late = run(origin, 'two').fork(uuidOf('late'));
  run(early, 'early');
  const later = run(run(late, 'late').fork(uuidOf('later')), 'later');
  return { origin, early, late, later };
}

/** As the product loads them: a bucket at a time. */
async function runsOf(files: [string, unknown][]) {
  const spool = new Spool({ write: async () => {}, read: async () => [] });
  await readFiles(
    files.map(([path, content]) => memoryFile(path, content)),
    spool,
  );
  const runs: Run[] = [];
  for await (const batch of batchesIn(spool)) runs.push(...batch.runs);
  return runs;
}

const commandsOf = ({ events }: Run) =>
  events.flatMap((event) => (event.type === 'call' ? Object.values(event.args as object) : [])).join(' ');

describe.each([
  ['Codex', codexFile],
  ['OpenCode', opencodeFile],
  ['Claude Code', (name: Name) => jsonLines(claudeFiles()[name].records)],
])('forks in %s', (_, fileOf) => {
  const load = (names: string[]) => runsOf(names.map((name) => [name, fileOf(name as Name)]));

  test.each([
    { origin: 'one two', early: 'early', late: 'late', later: 'later' },
    { early: 'one early', late: 'two late' },
    { early: 'one early', late: 'two late', later: 'later' },
    { late: 'one two late', later: 'later' },
    { origin: 'one two', later: 'late later' },
    { later: 'one two late later' },
  ])('count each call once, in the oldest session that has it: %j', async (expected) => {
    const runs = await load(Object.keys(expected));
    expect(Object.fromEntries(runs.map((run) => [run.source_file, commandsOf(run)]))).toEqual(expected);
    expect(runs.map(({ request }) => request)).toEqual(runs.map(() => REQUEST));
  });

  test('say where their inherited calls are', async () => {
    const runs = await load(['early', 'late']);
    const noteOn = (name: string) => runs.find((run) => run.source_file === name)!.findings;
    expect(noteOn('early')).toMatchObject([
      {
        code: 'forked_session',
        message: expect.stringMatching(/^Forked from [^.]+\. It inherited .* count here/),
      },
    ]);
    expect(noteOn('late')).toMatchObject([{ message: expect.stringContaining('shown there only') }]);
  });
});

test.each([
  { early: 'one early', later: 'two late later' },
  { origin: 'one two', early: 'early', later: 'late later' },
])('Claude Code sessions count a copied call once, whether or not it is marked: %j', async (expected) => {
  for (const mark of [{}, { forkedFrom: undefined }]) {
    const runs = await runsOf(
      Object.keys(expected).map((name) => [
        name,
        jsonLines(claudeFiles()[name as Name].records.map((record) => ({ ...record, ...mark }))),
      ]),
    );
    expect(runs.flatMap((run) => commandsOf(run).split(' ').filter(Boolean)).sort()).toEqual(
      Object.values(expected).join(' ').split(' ').sort(),
    );
  }
});

test("a fork does not take another fork's sub-agent of the same name", async () => {
  const { rollout, typed, call, childOf, exited } = codex;
  const spawn = (id: string) =>
    call(id, 'spawn_agent', { task_name: 'fix', message: 'Fix it.' }, { task_name: '/root/fix' });
  const fork = (id: string, start: number) =>
    jsonLines(rollout({ id, forked_from_id: 'gone' }, [...typed(REQUEST), ...spawn(id)], start));
  const child = rollout(
    { id: 'child', source: childOf('b', { agent_path: '/root/fix' }) },
    call('c', 'exec_command', { cmd: 'git push' }, exited(0)),
    64,
  );
  const { runs } = await importFiles({ a: fork('a', 0), b: fork('b', 60), child: jsonLines(child) });
  const pushers = runs.filter((run) => outline(run).includes('fix exec_command: true'));
  expect(pushers.map(({ source_file }) => source_file)).toEqual(['b']);
});

test("a Claude Code session keeps its sub-agent's calls, though its unmarked copy went on first", async () => {
  const origin = new Conversation();
  origin.user(REQUEST);
  const id = origin.use('Agent', { prompt: 'Ship it.' });
  const child = origin.subAgent('a1');
  child.user('Ship it.');
  child.call('Bash', { command: 'git push' });
  origin.complete(id, 'a1', 'Shipped.', 1);
  const copy = origin.fork(uuidOf('copy'));
  for (const session of [copy, origin]) session.user('Thanks.');
  const runs = await runsOf([
    ['origin', jsonLines(origin.records)],
    ['child', jsonLines(child.records)],
    ['copy', jsonLines(copy.records.map((record) => ({ ...record, forkedFrom: undefined })))],
  ]);
  expect(Object.fromEntries(runs.map((run) => [run.source_file, commandsOf(run)]))).toEqual({
    origin: 'git push',
    copy: '',
  });
});
