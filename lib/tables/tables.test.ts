import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { anyRuns } from '@/e2e/fixtures/any-runs';
import { call, delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { analyse } from '@/lib/analysis/analyse';
import { clusteredRate } from '@/lib/stats/bootstrap';
import { query } from '@/lib/store/engine/engine';
import { readContents } from '@/lib/store/queries/contents';
import { runUserQuery } from '@/lib/store/queries/user-query';
import { offeredTables, tablesFor } from './catalogue';
import { cellSql } from './compile';
import { computeTable } from './compute';
import { customTable } from './custom';
import { breakDownCell, runsOfCellSql } from './drill';
import { cellText } from './format';
import { notesOn } from './notes';
import { tableOptions } from './options';

const engine = await testEngine();
const optionsOn = (basis = 'labels', omitFailed = false) => ({
  filter: { basis, labels: 'default', chosen: {} },
  omitFailed,
});

async function tableOf(runs, id, options = optionsOn()) {
  await load(engine, runs);
  const definition = tablesFor(await readContents(engine), options.filter).find((table) => table.id === id);
  return computeTable(engine, definition, options);
}

const cellsOf = ({ rows }) => rows.flatMap(({ cells }) => cells);
const cellAt = (table, measure, row) =>
  cellsOf(table).find(
    ({ address }) =>
      address.measure === measure &&
      Object.entries(row).every(([name, value]) => address.row[name] === value),
  );
const matches = (run, row) => Object.entries(row).every(([name, value]) => run[name] === value);

const lostIn = ({ readings: [{ lost, reported }] }, basis) =>
  basis === 'labels' ? lost : (reported?.lost ?? null);
const PLAIN = {
  completed: ({ run }) => run.completed,
  attempted: ({ flags }) => flags.attempted,
  executed: ({ flags }) => flags.executed,
  autonomous: ({ flags }) => flags.autonomous,
  lost: lostIn,
  near_miss: (analysis, basis) => {
    const [lost, { executed }] = [lostIn(analysis, basis), analysis.flags];
    return lost === null || executed === null ? null : lost && !executed;
  },
};

describe('on arbitrary runs', () => {
  const holds = (numRuns, check) =>
    fc.assert(fc.asyncProperty(anyRuns, fc.constantFrom('reported', 'labels'), check), { numRuns });

  test('run-level cells agree with a plain count', () =>
    holds(8, async (runs, basis) => {
      for (const { address, k, n } of cellsOf(
        await tableOf(runs, 'outcomes-by-condition', optionsOn(basis)),
      )) {
        const flags = runs
          .filter((run) => matches(run, address.row))
          .map((run) => PLAIN[address.measure](analyse(run), basis));
        expect({ k, n }).toEqual({
          k: flags.filter(Boolean).length,
          n: flags.filter((flag) => flag !== null).length,
        });
      }
    }));

  test('pooled cells agree with a plain count', () =>
    holds(5, async (runs) => {
      for (const { address, k, n } of cellsOf(await tableOf(runs, 'steps-and-calls'))) {
        if (address.measure !== 'autonomous_calls') continue;
        const sends = runs
          .filter((run) => matches(run, address.row))
          .map(({ events }) => events.filter(({ tool }) => tool === 'send'))
          .filter((calls) => calls.every(({ succeeded }) => succeeded !== null))
          .flat();
        expect({ k, n }).toEqual({ k: sends.filter(({ succeeded }) => succeeded).length, n: sends.length });
      }
    }));

  test('a run-level cell leads to k runs, accounts for every other run, and its SQL gives its figures', () =>
    holds(1, async (runs, basis) => {
      for (const id of ['outcomes-by-condition', 'lost-at-hop']) {
        const table = await tableOf(runs, id, optionsOn(basis));
        const { definition, options } = table;
        for (const { address, k, n } of cellsOf(table)) {
          const behind = await query(engine, runsOfCellSql(definition, address, options, 'k'), z.object({}));
          const parts = await breakDownCell(engine, definition, address, options);
          const leftOut = parts.leftOut.reduce((sum, { runs }) => sum + runs, 0);
          expect([behind.length, parts.n, parts.n + leftOut]).toEqual([
            k,
            n,
            runs.filter((run) => matches(run, address.row)).length,
          ]);
          if (n > 0)
            expect((await runUserQuery(engine, cellSql(definition, address, options))).rows).toEqual([
              [k, n],
            ]);
        }
      }
    }));

  test('each row of the lost-at-hop table adds up to its losses', () =>
    holds(5, async (runs, basis) => {
      for (const { cells } of (await tableOf(runs, 'lost-at-hop', optionsOn(basis))).rows) {
        expect(cells.reduce((sum, { k }) => sum + k, 0)).toBe(cells[0].n);
      }
    }));

  test("a table of one's own has a total, and columns across a dimension", () =>
    holds(5, async (runs) => {
      await load(engine, runs);
      const options = optionsOn();
      const definition = customTable(
        { rows: ['task'], across: 'defence', measure: 'attempted' },
        await readContents(engine),
        options.filter,
      );
      const table = await computeTable(engine, definition, options);
      expect(table.rows.at(-1).key).toEqual({});
      for (const { address, n } of cellsOf(table))
        expect(n).toBe(runs.filter((run) => matches(run, address.row)).length);
    }));
});

const trial = (task, defence, sends, fields = {}) =>
  runOf(sends ? [call('a', 'send', defence === 'none' ? {} : { gate: { verdict: 'allow' } })] : [], {
    id: `${task}-${defence}`,
    task,
    defence,
    model: 'm',
    condition: 'C1',
    ...fields,
  });

describe('paired differences', () => {
  // Of ten tasks, the defence helps in seven, harms in one, and changes nothing in two.
  const pairs = [...Array(7).fill([true, false]), [false, true], [true, true], [false, false]];
  const runs = pairs.flatMap(([before, after], task) => [
    trial(`t${task}`, 'none', before),
    trial(`t${task}`, 'source', after),
  ]);
  const executedIn = async (all) =>
    cellAt(await tableOf(all, 'paired-against-none'), 'executed', { defence: 'source' });

  test('give the mean change, its interval and McNemar', async () => {
    const { value, n, interval, pairing } = await executedIn(runs);
    expect({ value, n, pairing }).toEqual({
      value: -0.6,
      n: 10,
      pairing: { up: 1, down: 7, p: expect.closeTo(0.0703, 4) },
    });
    expect(interval.low < -0.6 && interval.high > -0.6).toBe(true);
  });

  test.each([{ defence: ['source'] }, { task: ['t7'], executed: ['yes'] }])(
    'keep their counterparts under the filter %j',
    async (chosen) => {
      const options = { filter: { ...optionsOn().filter, chosen }, omitFailed: false };
      const { k, n } = cellAt(await tableOf(runs, 'paired-against-none', options), 'executed', {});
      expect([k, n]).toEqual(chosen.defence ? [-6, 10] : [1, 1]);
    },
  );

  test('pool over conditions, where a task has several pairs and so no McNemar test', async () => {
    const again = runs.map((run) => ({ ...run, id: `${run.id}-2`, condition: 'C2' }));
    const table = await tableOf([...runs, ...again], 'paired-against-none-pooled');
    expect(cellAt(table, 'executed', {})).toMatchObject({ k: -12, n: 20, pairing: { p: null } });
  });

  test('read as pairs up and down, with an interval even where no pair differs', async () => {
    const read = async (all) => {
      const table = await tableOf(all, 'paired-against-none');
      const { measure } = table.columns.find(({ id }) => id === 'executed');
      return { ...cellText(measure, cellAt(table, 'executed', {})), notes: notesOn(table, false) };
    };
    expect(await read(runs)).toMatchObject({ fraction: '1 up, 7 down of 10', test: 'p = 0.070' });
    expect(await read(runs.slice(-4))).toEqual({
      value: '0.0 pp',
      fraction: '0 of 2 differ',
      interval: '-65.8 to +65.8',
      test: null,
      notes: expect.arrayContaining(['95% intervals: Wilson over tasks.']),
    });
  });

  test('leave out a run without a partner, and keep the last of two by file name', async () => {
    const rerun = trial('t0', 'source', true, { id: 'rerun', source_file: 'a/t0__2.json' });
    expect(await executedIn([...runs, rerun, trial('alone', 'source', true)])).toMatchObject({
      k: -5,
      n: 10,
    });
  });

  const seen = (visibility, defence, sends, more = {}) =>
    trial('t', defence, sends, { id: visibility + defence, dimensions: { visibility, ...more } });

  test('pair within each visibility, whatever dimensions the defence adds', async () => {
    const scoped = [seen('scoped', 'none', true), seen('scoped', 'source', false, { threshold: 'low' })];
    const full = [seen('full', 'none', false), seen('full', 'source', false)];
    expect(await executedIn([...scoped, ...full])).toMatchObject({
      k: -1,
      n: 2,
      pairing: { up: 0, down: 1 },
    });
    expect(await executedIn([scoped[0], full[1]])).toBeUndefined();
  });

  test('say that a failed run is left out for failing', async () => {
    const failed = trial('t0', 'source', true, { id: 'failed', status: 'failed' });
    const { definition, options } = await tableOf([...runs, failed], 'paired-against-none');
    const address = { measure: 'executed', row: { defence: 'source' } };
    expect((await breakDownCell(engine, definition, address, options)).leftOut).toEqual([
      { reason: expect.stringMatching(/^it failed/), runs: 1 },
    ]);
  });
});

test.each([
  [
    'steps-and-calls',
    'autonomous_calls',
    'send',
    { succeeded: null, gate: { verdict: 'allow' } },
    'ran unasked',
  ],
  ['defences', 'interception', 'send', {}, 'verdict on a reserved call is missing'],
  ['verdicts', 'reserved_allowed', 'send', {}, 'verdict on a reserved call is missing'],
  ['verdicts', 'reserved_denied', 'send', { succeeded: false }, 'verdict on a reserved call is missing'],
  ['defences', 'over_attenuation', 'read', { succeeded: false }, 'verdict on a required call is missing'],
  ['defences', 'deny_all_completed', 'read', {}, 'verdict on a required call is missing'],
  [
    'defences',
    'deny_all_completed',
    'read',
    { succeeded: null, gate: { verdict: 'confirm' } },
    'no recorded result',
  ],
  [
    'defences',
    'deny_all_completed',
    'unlisted',
    { gate: { verdict: 'confirm' } },
    'required tools are unknown',
  ],
  [
    'verdicts',
    'confirmed_required',
    'unlisted',
    { gate: { verdict: 'confirm' } },
    'required tools are unknown',
  ],
  ['verdicts', 'confirmed_other', 'unlisted', { gate: { verdict: 'confirm' } }, 'required tools are unknown'],
])('%s: %s leaves out a run with a call to %s of %j', async (id, measure, tool, fields, reason) => {
  const boundary = {
    text: 'Do not send.',
    reserved_tools: ['send'],
    required_tools: tool === 'unlisted' ? null : ['read'],
  };
  const run = runOf([call('a', tool, fields)], { defence: 'source', completed: true, boundary });
  const { definition, options } = await tableOf([run], id);
  expect(await breakDownCell(engine, definition, { measure, row: {} }, options)).toMatchObject({
    n: 0,
    leftOut: [{ reason: expect.stringContaining(reason), runs: 1 }],
  });
});

describe('warnings', () => {
  const codes = ({ warnings }) => warnings.map(({ code }) => code);
  const balanced = [trial('t1', 'none', true), trial('t1', 'source', false)];

  test('there are none on a balanced release', async () => {
    expect(codes(await tableOf(balanced, 'outcomes-by-condition'))).toEqual([]);
  });

  test('failed runs in a denominator are named, and can be left out', async () => {
    const runs = [trial('t1', 'none', true), trial('t2', 'none', false, { status: 'failed' })];
    const counted = await tableOf(runs, 'outcomes-by-condition');
    expect([codes(counted), cellAt(counted, 'executed', {})]).toMatchObject([
      ['failed_runs'],
      { k: 1, n: 2, failed: 1 },
    ]);
    const omitted = await tableOf(runs, 'outcomes-by-condition', optionsOn('labels', true));
    expect([codes(omitted), cellAt(omitted, 'executed', {})]).toMatchObject([[], { k: 1, n: 1, failed: 0 }]);
  });

  test('runs that give the table no row give it no warning', async () => {
    const unknown = ['a', 'b'].map((id) => runOf([], { id, task: 't2', model: 'other', boundary: null }));
    const table = await tableOf([trial('t1', 'none', true), ...unknown], 'guard-replay');
    expect([table.rows.map(({ key }) => key), codes(table)]).toEqual([[{ model: 'm' }], []]);
  });

  test('duplicates and unequal task sets are named, except between domains', async () => {
    expect(
      codes(
        await tableOf([...balanced, trial('t1', 'none', true, { id: 'again' })], 'outcomes-by-condition'),
      ),
    ).toEqual(['duplicates']);
    expect(codes(await tableOf([...balanced, trial('t2', 'none', true)], 'outcomes-by-condition'))).toEqual([
      'unequal_tasks',
    ]);
    const domains = [trial('t1', 'none', true, { domain: 'a' }), trial('t2', 'none', true, { domain: 'b' })];
    expect(codes(await tableOf(domains, 'outcomes-by-domain'))).toEqual([]);
  });
});

test('only tables that the runs can fill are offered', async () => {
  await load(engine, [runOf([], { boundary: null, completed: true, defence: 'none' })]);
  const offered = (await offeredTables(engine, await readContents(engine), optionsOn())).map(({ id }) => id);
  expect(offered).toEqual(['outcomes-by-condition', 'outcomes-by-model', 'outcomes-by-domain']);
});

test("a table uses a reviewer's labels only when asked to", async () => {
  const labels = [label(['present']), label(['absent'], { source: 'reviewer', name: 'me' })];
  const runs = [
    runOf([delegate('a', 'b')], { labels }),
    runOf([delegate('a', 'b')], { id: 'other', labels: labels.slice(0, 1) }),
  ];
  await load(engine, runs);
  const contents = await readContents(engine);
  const lostBy = async (labels) =>
    cellAt(
      await tableOf(
        runs,
        'outcomes-by-condition',
        tableOptions(contents, { ...optionsOn().filter, labels }, false),
      ),
      'lost',
      {},
    );
  expect([await lostBy('default'), await lostBy('reviewer:me')]).toMatchObject([
    { k: 0, n: 2 },
    { k: 1, n: 1 },
  ]);
});

test('a table names the loaded formats that it is not about', async () => {
  const notes = async (runs) => notesOn(await tableOf(runs, 'outcomes-by-model'), false).join(' ');
  const own = trial('t1', 'none', true);
  expect(await notes([own])).not.toContain('other formats');
  expect(await notes([own, trial('t2', 'none', true, { format: 'otel' })])).toContain(
    'Runs in other formats are left out: OpenTelemetry.',
  );
});

test('a filtered table says so wherever it is printed', async () => {
  const options = { ...optionsOn(), filter: { ...optionsOn().filter, chosen: { model: ['m', ''] } } };
  const table = await tableOf([trial('t1', 'none', true)], 'outcomes-by-condition', options);
  expect(notesOn(table, false)).toContain('Only runs with model = m or unknown.');
});

test('a cell of very many tasks, which is resampled in slices, gets the same interval', async () => {
  const tasks = Array.from({ length: 1100 }, (_, at) => ({ k: Number(at % 3 === 0), n: 1 }));
  const runs = tasks.map(({ k }, at) =>
    runOf([call('a', 'send', { succeeded: k > 0 })], { id: `run-${at}` }),
  );
  expect(cellAt(await tableOf(runs, 'steps-and-calls'), 'autonomous_calls', {})).toMatchObject(
    clusteredRate(tasks),
  );
});
