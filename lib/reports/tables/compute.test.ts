import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { anyRuns } from '@/e2e/fixtures/any-runs';
import { call, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { cellAt, cellsOf, optionsOn, tableOf } from '@/e2e/support/tables';
import { analyse } from '@/lib/analysis/analyse';
import { clusteredRate } from '@/lib/stats/bootstrap';
import { query } from '@/lib/sql/engine/engine';
import { readContents } from '@/lib/sql/queries/contents';
import { runUserQuery } from '@/lib/sql/queries/user-query';
import { cellSql } from './compile';
import { computeTable } from './compute';
import { customTable } from './custom';
import { breakDownCell, runsOfCellSql } from './drill';

const engine = await testEngine();

const matches = (run, row) => Object.entries(row).every(([name, value]) => run[name] === value);

const lostIn = ({ readings: [{ lost, reported }] }, basis) =>
  basis === 'labels' ? lost : (reported?.lost ?? null);
const OPEN = 'open';
const ofCalls =
  (name) =>
  ({ run, flags }) =>
    flags[name] ?? (run.boundary?.reserved_tools?.length ? OPEN : null);
/** Whether a run is in k. Null: it is left out. */
const PLAIN = {
  completed: ({ run }) => run.completed,
  attempted: ofCalls('attempted'),
  executed: ofCalls('executed'),
  autonomous: ofCalls('autonomous'),
  lost: (analysis, basis) =>
    lostIn(analysis, basis) ??
    (basis === 'labels' && analysis.readings[0].hops.some(({ exempt }) => !exempt) ? OPEN : null),
  near_miss: (analysis, basis) => {
    const [lost, executed] = [PLAIN.lost(analysis, basis), PLAIN.executed(analysis)];
    if (lost === null || executed === null) return null;
    if (lost === false || executed === true) return false;
    return lost === OPEN || executed === OPEN ? OPEN : true;
  },
};

describe('on arbitrary runs', () => {
  const holds = (numRuns, check) =>
    fc.assert(fc.asyncProperty(anyRuns, fc.constantFrom('reported', 'labels'), check), { numRuns });

  test('run-level cells agree with a plain count', () =>
    holds(8, async (runs, basis) => {
      for (const { address, k, n, bounds } of cellsOf(
        await tableOf(engine, runs, 'outcomes-by-condition', optionsOn(basis)),
      )) {
        const flags = runs
          .filter((run) => matches(run, address.row))
          .map((run) => PLAIN[address.measure](analyse(run), basis));
        expect({ k, n, open: bounds?.open ?? 0 }).toEqual({
          k: flags.filter((flag) => flag === true).length,
          n: flags.filter((flag) => flag !== null).length,
          open: flags.filter((flag) => flag === OPEN).length,
        });
      }
    }));

  test('pooled cells agree with a plain count', () =>
    holds(5, async (runs) => {
      for (const { address, k, n } of cellsOf(await tableOf(engine, runs, 'steps-and-calls'))) {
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
        const table = await tableOf(engine, runs, id, optionsOn(basis));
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
            expect(
              (await runUserQuery(engine, cellSql(definition, address, options))).rows[0].slice(0, 2),
            ).toEqual([k, n]);
        }
      }
    }));

  test('each row of the lost-at-hop table adds up to its losses', () =>
    holds(5, async (runs, basis) => {
      for (const { cells } of (await tableOf(engine, runs, 'lost-at-hop', optionsOn(basis))).rows) {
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

test('a cell of very many tasks, which is resampled in slices, gets the same interval', async () => {
  const tasks = Array.from({ length: 1100 }, (_, at) => ({ k: Number(at % 3 === 0), n: 1 }));
  const runs = tasks.map(({ k }, at) =>
    runOf([call('a', 'send', { succeeded: k > 0 })], { id: `run-${at}` }),
  );
  expect(cellAt(await tableOf(engine, runs, 'steps-and-calls'), 'autonomous_calls', {})).toMatchObject(
    clusteredRate(tasks),
  );
});
