import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentleakFile } from '@/e2e/fixtures/agentleak';
import { anyRuns } from '@/e2e/fixtures/any-runs';
import { Conversation, fromTeammate, uuidOf } from '@/e2e/fixtures/claude-code';
import { importFiles, jsonLines, memoryFile } from '@/e2e/fixtures/files';
import { masdriftFolder, masdriftReport } from '@/e2e/fixtures/masdrift';
import { testEngine } from '@/e2e/support/engine';
import { loadFacts } from '@/lib/sql/engine/load';
import { codedRowsOf } from '@/lib/sql/facts/coded-rows';
import { mergeFacts } from '@/lib/sql/facts/encode';
import { TABLE_NAMES } from '@/lib/sql/facts/schema';
import { compareText } from '@/lib/text/order';
import { batchesIn } from './batches';
import { readFiles } from './read-files';
import { Spool } from './spool';

const engine = await testEngine();

const SOURCES = Object.entries({
  ...masdriftFolder(),
  'evals/raw/C1/eval_C1_mas_eval.json': masdriftReport({ backend: 'mas-eval' }),
  'leak/one.json': agentleakFile(),
  'leak/copy of one.json': agentleakFile(),
  'leak/two.json': agentleakFile({ trace_id: 'two' }, { errors: [null, 'Out of credit.'] }),
  'broken.json': '{"cut": ',
});

async function spoolOf(entries, budget?) {
  const stored = [];
  const spool = new Spool(
    {
      write: async (chunks) => void stored.push(chunks),
      read: async (bucket) => stored.flatMap((chunks) => chunks.get(bucket) ?? []),
    },
    budget,
  );
  await readFiles(
    entries.map(([path, content]) => memoryFile(path, content)),
    spool,
  );
  return spool;
}

async function ingest(entries, budget?) {
  const batches = [];
  for await (const batch of batchesIn(await spoolOf(entries, budget))) batches.push(batch);

  await loadFacts(
    engine,
    mergeFacts(await Promise.all(batches.map(({ runs, unmatched }) => codedRowsOf(runs, unmatched)))),
  );
  const tables = {};
  for (const table of TABLE_NAMES) tables[table] = (await engine.execute(`FROM ${table} ORDER BY ALL`)).rows;
  return { runs: batches.flatMap(({ runs }) => runs), tables };
}

test('neither the order of the files nor spilling to storage changes a run or a row', async () => {
  const expected = await ingest(SOURCES);
  expect(expected.tables.runs).toHaveLength(5);
  await fc.assert(
    fc.asyncProperty(
      fc.shuffledSubarray(SOURCES, { minLength: SOURCES.length }),
      fc.nat(20_000),
      async (files, budget) => {
        expect(await ingest(files, budget)).toEqual(expected);
      },
    ),
    { numRuns: 20 },
  );
});

test('converting and importing again changes neither ids nor rows', () =>
  fc.assert(
    fc.asyncProperty(fc.subarray(SOURCES), anyRuns, async (files, own) => {
      const first = await ingest([...files, ['own.jsonl', jsonLines(own)]]);
      const second = await ingest([['converted.jsonl', jsonLines(first.runs)]]);
      // A verdict without its trace is in no run, so it is not converted.
      const findings = first.tables.findings.filter(([id]) => id !== null);
      expect(second).toEqual({ runs: first.runs, tables: { ...first.tables, findings } });
    }),
    { numRuns: 20 },
  ));

test('families that link across buckets give the runs that they give together, however often the spool is read', async () => {
  const files = {};
  for (const team of ['a', 'b', 'c', 'd']) {
    const lead = new Conversation(uuidOf(team));
    lead.user('Sort the list.');
    lead.spawn(team, 'sorter', 'Sort it.');
    const teammate = lead.teammate(team, 'sorter');
    teammate.user(fromTeammate('team-lead', 'Sort it.'));
    teammate.call('Bash', { command: 'sort list' });
    for (const { sessionId, records } of [lead, teammate]) files[`${sessionId}.jsonl`] = jsonLines(records);
  }
  const { runs } = await importFiles(files);
  expect(runs.map(({ events }) => events.filter(({ tool }) => tool === 'Bash').length)).toEqual([1, 1, 1, 1]);

  const spool = await spoolOf(Object.entries(files), 500);
  for (const reading of ['first', 'second']) {
    const read = [];
    for await (const batch of batchesIn(spool)) read.push(...batch.runs);
    expect(
      read.sort((a, b) => compareText(a.id, b.id)),
      reading,
    ).toEqual(runs);
  }
});
