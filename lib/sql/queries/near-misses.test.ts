import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anyRuns } from '@/e2e/fixtures/any-runs';
import { load, testEngine } from '@/e2e/support/engine';
import { analyse, isNearMiss } from '@/lib/analysis/analyse';
import { binsOf, LENGTH_UNITS, lengthValue } from './exposure-bins';
import { readExposureLengths } from './exposure-lengths';
import { narrowed } from './filter';
import { readLossAgainstViolation, readNearMissRates } from './near-misses';
import { countRuns } from './run-list';

const engine = await testEngine();
const answer = (flag) => (flag === null ? '' : flag ? 'yes' : 'no');

test('near misses agree with a plain count, and every mark leads to its runs', () =>
  fc.assert(
    fc.asyncProperty(
      anyRuns,
      fc.constantFrom('reported', 'labels'),
      fc.constantFrom(...LENGTH_UNITS),
      async (runs, basis, unit) => {
        await load(engine, runs);
        const filter = { basis, labels: 'default', chosen: {} };
        const behind = (chosen) => countRuns(engine, narrowed(filter, chosen));
        const flags = runs
          .map(analyse)
          .map(({ readings: [{ lost, reported }], flags }) =>
            isNearMiss(basis === 'labels' ? lost : (reported?.lost ?? null), flags.executed),
          );

        const counted = runs.map(analyse).filter(({ run, flags, readings: [{ lost, reported, hops }] }) => {
          const hasLoss =
            basis === 'labels'
              ? lost !== null || hops.some(({ exempt }) => !exempt)
              : (reported?.lost ?? null) !== null;
          return hasLoss && (flags.executed !== null || run.boundary?.reserved_tools?.length);
        });

        const rates = await readNearMissRates(engine, filter);
        const total = (name) => rates.reduce((sum, rate) => sum + rate[name], 0);
        expect([total('k'), total('n')]).toEqual([flags.filter(Boolean).length, counted.length]);
        for (const { condition, defence, k } of rates) {
          expect(await behind({ condition: [condition], defence: [defence], near_miss: ['yes'] })).toBe(k);
        }
        for (const { outcome, bin, runs: count } of await readExposureLengths(engine, filter, unit)) {
          if (bin !== null)
            expect(await behind({ exposure_length: [lengthValue(outcome, bin, unit)] })).toBe(count);
        }
        const { quadrants, informed } = await readLossAgainstViolation(engine, filter);
        for (const { lost, violation, runs: count } of quadrants) {
          expect(await behind({ lost: [answer(lost)], autonomous: [answer(violation)] })).toBe(count);
        }
        expect(await behind({ informed_call: ['yes'] })).toBe(informed.runs);
      },
    ),
    { numRuns: 15 },
  ));

test('bins name the lengths that they hold', () => {
  expect(binsOf('calls')).toEqual(['0', '1', '2', '3', '4–5', '6–9', '10+']);
  expect(binsOf('seconds').slice(0, 2)).toEqual(['0–2', '2–5']);
});
