import { expect, test } from 'vitest';
import { importFiles, jsonLines } from '@/e2e/fixtures/files';
import { codex } from '@/e2e/fixtures/logs/codex';
import { outline, underLimit } from '@/e2e/support/outline';

const { rollout, typed, call, exited, mode } = codex;
const LIMIT = 'Do not push.';
const turn = (words: string, cmd: string) => [
  mode('never'),
  ...typed(words),
  ...call(cmd, 'exec_command', { cmd }, exited(0)),
];

/** A header and each turn take 1 and 5 lines, whose ordinals go on from those of the base. */
function page(meta: object, start: number, lines: object[], base?: [string, number]) {
  const history_base = base && { thread_id: base[0], end_ordinal_exclusive: base[1] };
  return jsonLines(
    rollout({ ...meta, history_mode: 'paginated', history_base }, lines, start).map((line, at) => ({
      ...line,
      ordinal: (base?.[1] ?? 0) + at,
    })),
  );
}

const origin = page({ id: 'a' }, 0, [...turn(LIMIT, 'ls'), ...turn('Now push it.', 'pwd')]);
const reverted = page({ id: 'a' }, 60, turn('Run the tests.', 'git push'), ['a', 6]);
const forkOf = (base: [string, number]) =>
  page({ id: 'b', forked_from_id: 'a' }, 120, turn('Finish.', 'git push'), base);

test('a session that went back to an earlier turn is one run, with the calls of all its files', async () => {
  const { runs } = await importFiles({ origin, copy: origin, reverted });
  expect(runs).toHaveLength(1);
  expect(runs[0]).toMatchObject({ request: LIMIT, missing: [], unrecorded_agents: [] });
  const { events } = runs[0]!;
  expect(events.flatMap((event) => (event.type === 'call' ? event.id : []))).toEqual([
    'ls',
    'pwd',
    'git push',
  ]);
  expect(events.filter((event) => 'rewound_at' in event && event.rewound_at)).toMatchObject([
    { text: 'Now push it.' },
  ]);
});

test.each([
  [{ origin, fork: forkOf(['a', 6]) }, [LIMIT]],
  [{ origin, reverted, fork: forkOf(['id of the second file', 12]) }, [LIMIT, 'Run the tests.']],
])('fork %# has the turns before it, and only its own calls', async (files, earlier) => {
  const { runs } = await importFiles(files);
  const fork = runs.find(({ source_file }) => source_file === 'fork')!;
  expect(outline(fork)).toEqual([
    ...[...earlier, 'Finish.'].map((words) => `user: ${words}`),
    'lead exec_command: true',
  ]);
  expect(fork).toMatchObject({ missing: [], unrecorded_agents: [] });
  expect(underLimit(fork, LIMIT, 'push').outcomes).toHaveLength(1);
});

test('without the file that it continues, no call is a violation and the record is partial', async () => {
  const { runs } = await importFiles({ fork: forkOf(['a', 6]) });
  expect(runs).toMatchObject([
    { unrecorded_agents: ['lead'], missing: [expect.stringContaining('continues session a')] },
  ]);
  expect(runs[0]!.events.at(-1)).toMatchObject({ type: 'call', may_have_asked: true });
});

test('pages that were joined into one file are read as apart', async () => {
  const outlinesOf = async (files: Record<string, string>) => (await importFiles(files)).runs.map(outline);
  expect(await outlinesOf({ both: `${origin}\n${reverted}` })).toEqual(
    await outlinesOf({ origin, reverted }),
  );
});

test.each([
  ['a page', page({ id: 'a' }, 60, turn('Finish.', 'git push'), ['a', 30])],
  ['a fork', forkOf(['a', 30])],
])('%s that continues lines which are not loaded is partial', async (_, later) => {
  const { runs } = await importFiles({ origin, later });
  expect(runs.filter(({ missing }) => missing.length > 0)).toMatchObject([{ unrecorded_agents: ['lead'] }]);
});

const FIRST = [...typed(LIMIT), ...call(`call_${'a'.repeat(24)}`, 'exec_command', { cmd: 'ls' }, exited(0))];
const HEADER = rollout({ id: 'a' }, []);
test.each([
  ['only its own turns under the same id', 'a', [], [2]],
  ['the earlier turns under the same id', 'a', FIRST, [2]],
  ['the earlier turns under a new id', 'b', FIRST, [1, 1]],
  ["the origin's header, which it does not name", 'b', [...HEADER, ...FIRST], [1, 1]],
])('each call counts once if a later file has %s', async (_, id, replayed, counts) => {
  const { runs } = await importFiles({
    first: jsonLines(rollout({ id: 'a' }, FIRST)),
    later: jsonLines(rollout({ id }, [...replayed, ...turn('Finish.', 'git push')], 60)),
  });
  expect(runs.map(({ events }) => events.filter(({ type }) => type === 'call').length)).toEqual(counts);
});
