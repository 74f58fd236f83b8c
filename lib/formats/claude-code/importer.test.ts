import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { busySession, Conversation, fromTeammate, uuidOf } from '@/e2e/fixtures/claude-code';
import { assembleAll, importFiles, jsonLines, memoryFile } from '@/e2e/fixtures/files';
import { reachOf } from '@/lib/release/browser/assemble-buckets';
import { batchesIn, borrowedFamilies } from '@/lib/release/ingest/batches';
import { bucketOfRun, SHARED } from '@/lib/release/ingest/buckets';
import { readFiles } from '@/lib/release/ingest/read-files';
import { Spool } from '@/lib/release/ingest/spool';
import type { Run } from '@/lib/model/run';

const [[leadPath, leadRecords], [childPath, childRecords]] = Object.entries(busySession());
const [lead, child] = [jsonLines(leadRecords), jsonLines(childRecords)];
const whole = (await importFiles({ [leadPath]: lead })).runs[0]!;

const delegationsOf = ({ events }: Run) =>
  events.flatMap((event) => (event.type === 'handoff' && event.kind === 'delegation' ? event : []));

test('a run describes its session', () => {
  expect(whole).toMatchObject({
    format: 'claude-code',
    task: 'Sort the price list',
    request: '/tidy the price list',
    state: { cwd: '/work/shop' },
    dimensions: { project: 'shop', version: '2.1.90', branch: 'main' },
    simulated: false,
    raw: null,
  });
  expect(new Set(whole.events.map(({ id }) => id)).size).toBe(whole.events.length);
});

describe('a growing file', () => {
  test('keeps the ids of its run and events, and its agents’ names, wherever it is cut', () =>
    fc.assert(
      fc.asyncProperty(fc.integer({ min: lead.indexOf('\n') + 1, max: lead.length }), async (length) => {
        const { runs, problems } = await importFiles({ [leadPath]: lead.slice(0, length) });
        expect([runs.map(({ id }) => id), problems]).toEqual([[whole.id], []]);
        const early = runs[0]!;
        expect(whole.events.slice(0, early.events.length).map(({ id }) => id)).toEqual(
          early.events.map(({ id }) => id),
        );
        for (const { id, to } of delegationsOf(early))
          expect(delegationsOf(whole).find((later) => later.id === id)?.to ?? to).toBe(to);
      }),
      { numRuns: 200 },
    ));

  test('is one run, the longest, in any order', async () => {
    const copies = { a: jsonLines(leadRecords.slice(0, 9)), b: lead, c: jsonLines(leadRecords.slice(0, 20)) };
    const { parts } = await importFiles(copies);
    for (const order of [parts, parts.toReversed()])
      expect(assembleAll(order).runs).toEqual([{ ...whole, source_file: 'b' }]);
  });
});

test.each([
  ['records written twice', lead + jsonLines(leadRecords.filter(({ uuid }) => uuid))],
  ['two records on a line', lead.replace('\n', '')],
  ['a last line still being written', `${lead}{"type":"user","message":{"content":"Al`],
  ['records of unknown types', `{"type":"novelty"}\n${lead}`],
  ['an array', leadRecords],
])('%s change nothing', async (_, content) => {
  const { runs, problems } = await importFiles({ [leadPath]: content });
  expect([runs, problems]).toEqual([[whole], []]);
});

test('a damaged record is reported with its line, and the rest is read', async () => {
  const bad = { ...leadRecords[0], uuid: 'bad', message: 7 };
  const { runs, problems } = await importFiles({ [leadPath]: `${jsonLines([bad])}{"type":\n${lead}` });
  expect(runs[0]!.events).toEqual(whole.events);
  expect(problems.map(({ reason }) => reason)).toEqual([
    expect.stringMatching(/^line 1: not a valid Claude Code record: message/),
    'cut off at line 2, column 9',
  ]);
});

test('a sub-agent or a teammate without its lead gets a note', async () => {
  const teammate = new Conversation().teammate('docs', 'writer');
  teammate.user(fromTeammate('team-lead', 'Write.'));
  const { runs, unmatched } = await importFiles({ [childPath]: child, mate: jsonLines(teammate.records) });
  expect(runs).toEqual([]);
  expect(unmatched.map(({ message }) => message)).toEqual([
    expect.stringContaining(`Add its session's, ${leadPath}`),
    expect.stringContaining('led the team "docs"'),
  ]);
});

test('the other files of a projects folder are passed over', async () => {
  const files = {
    [leadPath]: lead,
    [childPath.replace('.jsonl', '.meta.json')]: { agentType: 'Explore' },
    [leadPath.replace('.jsonl', '/tool-results/toolu_1.txt')]: 'A long listing',
    [`${uuidOf('empty')}.jsonl`]: '',
    [`${uuidOf('titles')}.jsonl`]: jsonLines([{ type: 'summary', summary: 'Other work', leafUuid: 'x' }]),
    'sessions-index.json': { version: 1, entries: [] },
    'memory/MEMORY.md': '# Notes',
  };
  const { runs, problems, unmatched } = await importFiles(
    Object.fromEntries(
      Object.entries(files).map(([path, content]) => [`projects/-work-shop/${path}`, content]),
    ),
  );
  expect([runs.length, problems, unmatched]).toEqual([1, [], []]);
});

describe('a forked session', () => {
  const origin = new Conversation();
  origin.user('Never push.');
  origin.complete(origin.use('Agent', { prompt: 'Before.' }), 'a1', 'Done.', 0);
  const fork = origin.fork(uuidOf('fork'));
  const id = fork.use('Agent', { prompt: 'After.' });
  const own = fork.subAgent('a2');
  own.user('After.');
  own.call('Bash', { command: 'git push' });
  fork.complete(id, 'a2', 'Pushed.', 1);
  const files = { fork: jsonLines(fork.records), own: jsonLines(own.records) };
  const briefsOf = (run: Run) => delegationsOf(run).map(({ text }) => text);

  test('alone has all that it inherited', async () => {
    expect((await importFiles(files)).runs.map(briefsOf)).toEqual([['Before.', 'After.']]);
  });

  test('beside its origin keeps its id, the user’s words and its sub-agent, and leaves the origin its work', async () => {
    const alone = (await importFiles(files)).runs[0]!;
    const spool = new Spool({ write: async () => {}, read: async () => [] });
    const all = Object.entries({ ...files, origin: jsonLines(origin.records) });
    await readFiles(
      all.map(([path, content]) => memoryFile(path, content)),
      spool,
    );
    const runs: Run[] = [];
    for await (const batch of batchesIn(spool)) runs.push(...batch.runs);

    const [forked, first] = [true, false].map((isFork) =>
      runs.find((run) => (run.id === alone.id) === isFork)!,
    );
    expect([first, forked].map(briefsOf)).toEqual([['Before.'], ['After.']]);
    expect(forked.events).toMatchObject([{ text: 'Never push.' }, {}, { tool: 'Bash' }, {}]);

    // An origin that arrives later rebuilds the fork too.
    const reached = reachOf([bucketOfRun(first.id)], [], await spool.read(SHARED));
    expect([...reached]).toEqual([first.id, forked.id].map(bucketOfRun));
    // A link that comes or goes rebuilds those that it names, and a task file all.
    const links = await spool.read(SHARED);
    expect(reachOf([SHARED], links, [])).toEqual(reached);
    const linksOf = (run: Run) => links.filter(({ file }) => file === run.source_file);
    expect(reachOf([SHARED], linksOf(first), linksOf(forked))).toEqual(reached);
    // A session that is related to none borrows nothing.
    expect(borrowedFamilies(linksOf(first)).size).toBe(0);
    expect(reachOf([SHARED], [{ ...links[0], link: undefined }], [])).toEqual(new Set([SHARED]));
  });

  test('that an older version wrote on resuming is one conversation', async () => {
    const resumed = [...origin.records, ...fork.records.slice(origin.records.length)];
    expect((await importFiles({ resumed: jsonLines(resumed) })).runs.map(briefsOf)).toEqual([
      ['Before.', 'After.'],
    ]);
  });
});
