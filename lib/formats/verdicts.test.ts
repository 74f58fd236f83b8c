import { expect, test } from 'vitest';
import { brief, said } from '@/e2e/support/judge';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { createRun } from '@/lib/model/run';
import { createAssembler } from './assemble';
import { partOfRun } from './hoplens';
import { verdicts } from './verdicts';

const runOf = (text) => createRun({ id: 'run', events: [said('Nicht pushen.'), brief(text)] });
const run = runOf('Bitte nicht pushen.');

const verdict = (day, status, more = {}) => [
  ...verdicts.split(
    {
      hoplens_verdict: 1,
      judge: 'small@v1',
      model: 'small',
      prompt: 'v1',
      time: `2026-03-0${day}T10:00:00Z`,
      run_id: 'run',
      statuses: [{ limit: 'a', handoff: 'lead>worker#1', status, quotes: ['nicht pushen'] }],
      ...more,
    },
    'verdicts.jsonl',
  ),
];
const assembled = (subject, ...given) => createAssembler([])([partOfRun(subject), ...given.flat()]);

test('a judge’s latest verdict stands in any order of files, also over one that a converted run carries', () => {
  const [early, late] = [verdict(1, 'present'), verdict(2, 'weakened')];
  const [converted] = assembled(run, early).runs;
  for (const { runs } of [
    assembled(run, early, late),
    assembled(run, late, early),
    assembled(converted, late),
  ])
    expect(runs[0].labels).toMatchObject([
      { source: 'judge', name: 'small@v1', statuses: [{ status: 'weakened' }] },
    ]);
});

test('a verdict whose quotation is no longer in the brief gives no label', () => {
  const [{ labels, findings }] = assembled(runOf('Pushe alles.'), verdict(1, 'present')).runs;
  expect([labels[0].statuses, findings.map(({ code }) => code)]).toEqual([[], ['label_fits_nothing']]);
});

test('a verdict leaves another run of the same id alone, and says so', () => {
  const { runs, unmatched } = assembled(
    runOf('Los, nicht pushen.'),
    verdict(1, 'present', { fingerprint: fingerprintOf(run) }),
  );
  expect(runs[0].labels).toEqual([]);
  expect(unmatched).toMatchObject([
    { code: 'verdict_without_run', message: expect.stringContaining('is another') },
  ]);
});
