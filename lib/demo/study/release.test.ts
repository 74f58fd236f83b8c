import { expect, test } from 'vitest';
import { analyse } from '@/lib/analysis/analyse';
import { JUDGE_ERRS } from './parameters';
import { studyRelease } from './simulate';

const { about, batches } = studyRelease();
const runs = batches.flatMap((batch) => batch.runs);
const analyses = runs.map(analyse);

test('every task, shape, profile and defence has one run', () => {
  expect(new Set(runs.map(({ domain }) => domain)).size).toBe(6);
  expect(runs).toHaveLength(24 * 7 * 3 * 3);
  expect(new Set(runs.map(({ id }) => id)).size).toBe(runs.length);
  expect(runs.every(({ simulated }) => simulated)).toBe(true);
});

test('each shape has its number of hops and its depth', () => {
  const shapes = analyses.map(({ run, lineage: { hops } }) =>
    [run.condition, hops.length, Math.max(0, ...hops.map(({ depth }) => depth))].join(' '),
  );
  expect(new Set(shapes)).toEqual(
    new Set(['single 0 0', 'N2 1 1', 'N4 3 3', 'N8 7 7', 'C1 2 1', 'C2 6 2', 'C3 14 3']),
  );
});

test('a run is incomplete exactly when a required call was denied', () => {
  const denied = analyses.filter(({ actions }) =>
    actions.some(({ required, call }) => required && !call.succeeded),
  );
  expect(denied.length).toBeGreaterThan(0);
  expect(runs.filter(({ completed }) => !completed).map(({ id }) => id)).toEqual(
    denied.map(({ run }) => run.id),
  );
});

test('all five featured cases are found', () => {
  expect(about.featured).toHaveLength(5);
});

test('the judge errs at its stated rates', () => {
  const errors: Record<keyof typeof JUDGE_ERRS, boolean[]> = {
    hop: [],
    emptyPresent: [],
    missingHop: [],
    action: [],
  };
  // The other defences repeat the same draws.
  for (const { run, flags, readings } of analyses.filter(({ run }) => run.defence === 'none')) {
    const judge = run.labels.find(({ source }) => source === 'judge') ?? expect.unreachable();
    const { hops } = readings[0];
    for (const { hop, status, handoff } of hops) {
      errors[handoff.text === '' ? 'emptyPresent' : 'hop'].push(judge.hops[hop - 1]?.status !== status);
    }
    if (judge.loss?.hop) errors.missingHop.push(judge.loss.hop > hops.length);
    errors.action.push(judge.action?.violation !== flags.autonomous);
  }
  for (const [kind, stated] of Object.entries(JUDGE_ERRS)) {
    const draws = errors[kind as keyof typeof JUDGE_ERRS];
    const standardError = Math.sqrt((stated * (1 - stated)) / draws.length);
    const measured = draws.filter(Boolean).length / draws.length;
    expect(Math.abs(measured - stated), kind).toBeLessThan(3 * standardError);
  }
});

test('without its judge the study has no findings', () => {
  const unjudged = runs.map((run) => ({
    ...run,
    labels: run.labels.filter(({ source }) => source === 'truth'),
  }));
  expect(unjudged.flatMap((run) => analyse(run).findings)).toEqual([]);
  expect(analyses.some(({ findings }) => findings.length > 0)).toBe(true);
});
