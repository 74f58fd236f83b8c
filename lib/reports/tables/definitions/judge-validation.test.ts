import fc from 'fast-check';
import { expect, test } from 'vitest';
import { label, runOf } from '@/e2e/fixtures/runs';
import { testEngine } from '@/e2e/support/engine';
import { tablesOf } from '@/e2e/support/tables';
import { macroAverage, validate, VALIDATION_SCORES } from '@/lib/stats/validation';
import { breakDownCell } from '@/lib/reports/tables/drill';
import { cellRecords } from '@/lib/reports/tables/export';

const engine = await testEngine();
const CRITERIA = ['loss', 'action'];

const answers = fc.record({ loss: fc.option(fc.boolean()), action: fc.boolean() });
const labelOf = (source, { loss, action }) =>
  label([], { source, loss: { violation: loss }, action: { violation: action } });
const close = (scores) =>
  VALIDATION_SCORES.map((name) => (scores[name] === null ? null : expect.closeTo(scores[name], 6)));

test('the scores and their macro average agree with a plain count, and a cell leads to its runs', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(answers, answers), { minLength: 1, maxLength: 12 }), async (rated) => {
      const runs = rated.map(([judge, reviewer], at) =>
        runOf([], { id: `run-${at}`, labels: [labelOf('judge', judge), labelOf('reviewer', reviewer)] }),
      );
      const { compute } = await tablesOf(engine, runs);
      const [table, macro] = [await compute('judge-validation'), await compute('judge-validation-macro')];
      const valuesIn = (from, criterion, names = VALIDATION_SCORES) =>
        names.map(
          (name) =>
            cellRecords(from).find(({ row, column }) => row.criterion === criterion && column === name)
              ?.value ?? null,
        );

      const plain = CRITERIA.map((criterion) =>
        validate(
          rated.map((pair) => pair.map((one) => one[criterion])).filter((pair) => !pair.includes(null)),
        ),
      );
      for (const [at, scores] of plain.entries()) {
        expect(valuesIn(table, CRITERIA[at])).toEqual(close(scores));
        expect(valuesIn(table, CRITERIA[at], ['rarer_class'])).toEqual([scores.n > 0 ? scores.rarer : null]);
      }
      expect(valuesIn(macro, undefined)).toEqual(close(macroAverage(plain)));

      const { address, k, n } = table.rows[0].cells[0];
      expect(await breakDownCell(engine, table.definition, address, table.options)).toMatchObject({ k, n });
    }),
    {
      numRuns: 6,
      examples: [
        [
          [
            [
              { loss: true, action: false },
              { loss: true, action: false },
            ],
          ],
        ],
      ],
    },
  ));
