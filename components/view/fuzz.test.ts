import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { listFilterOf } from '@/components/data/cell-subset';
import { cellOf, choiceOf, definitionOf, optionsOf } from '@/components/data/table-address';
import { readAddress } from '@/components/lab/address';
import { questionOf, selectionOf } from '@/components/review/queue-address';
import { openRun } from '@/components/run/context';
import { followedIn } from '@/components/run/followed';
import { pageOf } from '@/components/tables/pages';
import { importFiles } from '@/e2e/fixtures/files';
import { load, testEngine } from '@/e2e/support/engine';
import { awkwardText, expectClear, fuzz } from '@/e2e/support/fuzz';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { readQueue } from '@/lib/sql/queries/review-queue';
import { readContents } from '@/lib/sql/queries/contents';
import { FACETS } from '@/lib/sql/queries/facets';
import { LIMIT_FACETS } from '@/lib/sql/queries/limit-facets';
import { listRuns, parseSorting } from '@/lib/sql/queries/run-list';
import { tablesFor } from '@/lib/reports/tables/catalogue';
import { computeTable } from '@/lib/reports/tables/compute';
import { measureChoices } from '@/lib/reports/tables/custom';
import { currentSearchParams, readParams } from './location';
import { REVIEW, TABLES } from './params';

const engine = await testEngine();
const { runs } = await importFiles({ runs: readFileSync('e2e/frozen/runs-1.jsonl') });
await load(engine, runs);
const contents = await readContents(engine);
const lens = { basis: 'labels', labels: 'default' };
const measures = measureChoices(contents, lens).map(({ id }) => id);
const facets = [...Object.keys({ ...FACETS, ...LIMIT_FACETS }), 'dim.a', "dim.'", 'dim.', 'constructor'];

const likely = (...values: string[]) =>
  fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...values) }, awkwardText);
const cell = fc.tuple(
  likely(...measures),
  fc.dictionary(likely(...facets), fc.option(awkwardText), { maxKeys: 1 }),
);
const named = {
  table: fc.oneof(likely('custom'), likely(...tablesFor(contents, lens).map(({ id }) => id))),
  measure: likely(...measures),
  cell: fc.oneof(
    cell.map((value) => JSON.stringify(value)),
    awkwardText,
  ),
  rows: likely(...facets),
  across: likely(...facets),
  labels: likely('unreviewed', 'judge:first'),
  basis: likely('reported', 'labels'),
  part: likely('k', 'failed'),
  sort: likely('-model', 'task', 'fate'),
  queue: likely('runs', 'pair', 'disputed', 'rule', 'judges'),
  question: likely('loss', 'action', 'status'),
  controls: likely('all', 'none'),
  ...Object.fromEntries(
    ['left_out', 'seed', 'a', 'a_value', 'bind', 'trace', 'arg', 'item', 'row'].map((name) => [
      name,
      likely('0', '3'),
    ]),
  ),
};
const query = fc
  .tuple(
    fc.record(named, { requiredKeys: ['table', 'measure', 'cell'] }),
    fc.array(fc.tuple(likely(...facets), awkwardText), { maxLength: 2 }),
  )
  .map(
    ([known, others]) =>
      new URLSearchParams(
        [...Object.entries(known), ...others].filter(([name]) => name !== 'q' && name !== 'of'),
      ),
  );

test('any URL gives a view whose queries run', () =>
  fuzz(25, fc.tuple(query, fc.option(query, { freq: 2 })), async ([params, subset]) => {
    if (subset) params.set('of', subset.toString());
    await listRuns(engine, listFilterOf(params, contents), parseSorting(params.get('sort')), {
      offset: 0,
      limit: 5,
    });
    const inTables = readParams(TABLES, params);
    await readQueue(
      engine,
      questionOf(readParams(REVIEW, params), contents),
      selectionOf(params, contents),
      params.get('labels'),
    );

    const options = optionsOf(params, contents);
    const table = definitionOf(inTables.table, choiceOf(inTables), contents, options.filter);
    if (table) await computeTable(engine, table, options);
    if (table) cellOf(inTables.cell, table);
    const { start, end } = pageOf(inTables.row, 'row', 250, 100, 0);
    expect([
      [0, 100],
      [100, 200],
      [200, 250],
    ]).toContainEqual([start, end]);

    const analysis = analyse(runs[0]!);
    followedIn(params, openRun(explain(analysis)), 0);
    const address = readAddress(params);
    if (address instanceof Error) expectClear(address.message);
  }));

test('a table can be grouped by a name that holds NUL', async () => {
  const params = new URLSearchParams('measure=completed&rows=%00');
  const options = optionsOf(params, contents);
  const table = definitionOf('custom', choiceOf(readParams(TABLES, params)), contents, options.filter);
  expect((await computeTable(engine, table, options)).rows[0].key).toEqual({ simulated: 'real', '\0': null });
});

test.each([
  ['?run=a', 'run'],
  ['?run=a&view=compare', 'compare'],
  ['?release=a', null],
])('the address %s has the view %s', (search, view) => {
  onTestFinished(() => void vi.unstubAllGlobals());
  vi.stubGlobal('window', { location: { search } });
  expect(currentSearchParams().get('view')).toBe(view);
});
