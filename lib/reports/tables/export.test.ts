import { csvParse } from 'd3-dsv';
import { expect, test } from 'vitest';
import { load, testEngine } from '@/e2e/support/engine';
import { createRun } from '@/lib/model/run';
import { computeTable } from './compute';
import { exportTables } from './export';
import { completed } from './measures/outcomes';

const MODEL = '=1|<b>[a](http://b)\n\\input{c} 5% & $_^~';
const engine = await testEngine();
await load(engine, [
  createRun({ id: 'a', model: MODEL, completed: true, events: [] }),
  createRun({ id: 'b', model: MODEL, completed: false, status: 'failed', events: [] }),
]);
const table = await computeTable(
  engine,
  {
    id: 't',
    title: 'T',
    about: 'About.',
    formats: null,
    rows: ['model'],
    total: true,
    keepsFailed: true,
    simulated: true,
    measures: [completed],
  },
  { filter: { basis: 'labels', labels: 'default', chosen: {} }, failed: null },
);
const exported = (format) => exportTables([table], format);

test('CSV has a line a cell, and no formula', () => {
  const [first, all] = csvParse(exported('csv'));
  expect(first).toMatchObject({
    model: `'${MODEL}`,
    column: 'completed',
    k: '1',
    n: '2',
    value: '0.5',
    simulated: 'true',
    failed_counted: '1',
    ran_n: '1',
    ran_value: '1',
  });
  expect(Number(first.low)).toBeCloseTo(0.0945, 4);
  expect(all.model).toBe('');
});

test.each(['csv', 'md', 'latex'])('%s says what narrowed the runs', (format) => {
  const filter = { ...table.options.filter, chosen: { lost: ['yes'] }, search: 'refund' };
  const text = exportTables([{ ...table, options: { ...table.options, filter } }], format);
  expect(text).toMatch(/Only runs with lost = yes[^]*Only runs found by the search .+refund/);
  expect(exported(format)).not.toContain('Only runs');
});

test('a count is printed once', () => {
  const columns = table.columns.map((column) => ({ ...column, measure: { ...completed, kind: 'count' } }));
  const rows = [{ key: {}, cells: [{ ...table.rows[0].cells[0], value: 1, interval: null, ran: null }] }];
  expect(exportTables([{ ...table, columns, rows }], 'md')).toContain('| All | 1 (of 2) |');
});

test.each([
  ['md', String.raw`=1\|\<b\>\[a\](http\://b) \\input{c} 5% \& \$\_^\~`],
  [
    'latex',
    String.raw`=1\textbar{}\textless{}b\textgreater{}{[}a{]}(http://b) \textbackslash{}input\{c\} 5\% \& \$\_\textasciicircum{}\textasciitilde{}`,
  ],
])(
  '%s escapes trace text in the row and in the warning, and says that it is simulated',
  (format, escaped) => {
    expect(exported(format).split(escaped)).toHaveLength(3);
    expect(exported(format)).toContain('Simulated data.');
  },
);
