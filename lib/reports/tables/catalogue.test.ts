import { expect, test } from 'vitest';
import { runOf, trial } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { optionsOn, tableOf } from '@/e2e/support/tables';
import { FORMATS } from '@/lib/formats/formats';
import { PASSES } from '@/lib/sql/facts/passes';
import { readContents } from '@/lib/sql/queries/contents';
import { offeredTables, tablesFor } from './catalogue';
import { contributionsSql } from './compile';
import { REPLAY_TABLE } from './definitions/replay';
import { notesOn } from './notes';

const engine = await testEngine();

test('only tables that the runs can fill are offered', async () => {
  await load(engine, [runOf([], { boundary: null, completed: true, defence: 'none' })]);
  const offered = (await offeredTables(engine, await readContents(engine), optionsOn())).map(({ id }) => id);
  expect(offered).toEqual(['outcomes-by-condition', 'outcomes-by-model', 'outcomes-by-domain']);
});

test('only the replay’s table needs a pass after the limits, as `hoplens tables` counts on', async () => {
  await load(engine, [trial('t1', 'none', true), trial('t1', 'source', true)]);
  const contents = {
    ...(await readContents(engine)),
    formats: [...FORMATS.map(({ format }) => format), 'northstar'],
  };
  const later = new RegExp(`\\b(${[...PASSES.provenance.tables, ...PASSES.replay.tables].join('|')})\\b`);
  const tables = tablesFor(contents, optionsOn().filter).filter((table) =>
    later.test(contributionsSql(table, table.measures, optionsOn())),
  );
  expect(tables.map(({ id }) => id)).toEqual([REPLAY_TABLE]);
});

test('a table names the loaded formats that it is not about', async () => {
  const notes = async (runs) => notesOn(await tableOf(engine, runs, 'outcomes-by-model'), false).join(' ');
  const own = trial('t1', 'none', true);
  expect(await notes([own])).not.toContain('other formats');
  expect(await notes([own, trial('t2', 'none', true, { format: 'otel' })])).toContain(
    'Runs in other formats are left out: OpenTelemetry.',
  );
});
