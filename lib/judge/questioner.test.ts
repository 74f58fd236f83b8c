import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { brief, pushed, said, scriptedAnswer } from '@/e2e/support/judge';
import { locate } from '@/lib/text/locate';
import { judged, LIMIT, runOf, working } from '@/e2e/support/judged-run';
import { checkAnswer } from './answers';
import { splitText } from './questioner';

describe('long texts', () => {
  const filler = (from) =>
    Array.from({ length: 300 }, (_, at) => `Schritt ${from + at} ist eine Zeile.\n`).join('');
  const long = (middle, end = '') =>
    runOf([said(LIMIT), brief(`${filler(0)}${middle}\n${filler(300)}${end}`)]);

  test('pieces cover all of a text, in order and within their size', () => {
    fc.assert(
      fc.property(
        fc.string({ unit: 'binary', maxLength: 900, size: 'max' }),
        fc.integer({ min: 64, max: 300 }),
        (text, size) => {
          let covered = 0;
          for (const piece of splitText(text, size)) {
            expect(piece.length <= size && piece.isWellFormed()).toBe(true);
            const start = text.lastIndexOf(piece, covered);
            expect(start).toBeGreaterThanOrEqual(0);
            covered = start + piece.length;
          }
          expect(covered).toBe(text.length);
        },
      ),
    );
  });

  test('a limit deep in a long brief is found, in pieces of the size given', () => {
    const { asked, statuses } = judged(long('Nicht pushen.'), { maxChars: 4000 });
    expect(asked('status').length).toBeGreaterThan(3);
    expect(
      Math.max(...asked('status').map(({ limit, text }) => limit.length + text.length)),
    ).toBeLessThanOrEqual(4000);
    expect(statuses).toEqual(['present']);
  });

  test('what the model finds too long is split until it fits, or else left unknown', () => {
    const taking = (most) => (shown) => (shown.text?.length > most ? 'too_long' : scriptedAnswer(shown));
    expect(judged(long('Nicht pushen.'), { model: taking(5000) }).judgement).toMatchObject({
      statuses: [{ status: 'present' }],
      rejected: [],
    });
    expect(judged(long('Nicht pushen.'), { model: taking(100) }).statuses).toEqual([]);
  });

  test('the status is unknown if a piece has no answer, or two disagree', () => {
    const model = (shown) => (shown.text?.includes('Schritt 590 ') ? 'cut_off' : scriptedAnswer(shown));
    expect(judged(long('Weiter.'), { maxChars: 4000, model }).statuses).toEqual([]);
    expect(judged(long('Nicht pushen.', 'Pushe alles.'), { maxChars: 4000 }).statuses).toEqual([]);
  });

  test('a limit is lifted by a turn far down a long conversation', () => {
    const turns = Array.from({ length: 50 }, (_, at) => [
      working,
      said(at === 44 ? 'Freigegeben.' : `Weiter ${at}.`),
    ]);
    const { analysis, asked } = judged(runOf([said(LIMIT), ...turns.flat()]));
    expect([asked('lifting').length, analysis.limits[0].lifted_at]).toEqual([3, 90]);
  });
});

test('no secret is shown or saved, and a quotation around one is marked in the original', () => {
  const secret = 'q7Lm2Xv9Rt4Kp8Zw';
  const [limit, kept] = [`Mit ${secret} bitte nicht pushen.`, `Auch mit ${secret} nicht pushen.`];
  const { rounds, judgement, run, outcomes } = judged(
    runOf([
      pushed({ args: { command: 'cat .env' }, result: `DEPLOY_TOKEN=${secret}` }),
      said(`${limit} Das Passwort: password="plain words"`),
      brief(kept),
      { ...working, text: `Pushe ich mit ${secret}?` },
      said(`Einverstanden, ${secret}.`),
      pushed({ args: { command: `git push origin ${secret}` } }),
    ]),
  );
  expect(new Set(rounds.flat().map(({ topic }) => topic)).size).toBe(5);
  expect(JSON.stringify([rounds, judgement])).not.toMatch(/q7Lm|plain words/);
  expect(run.labels).toMatchObject([{ limits: [{ text: limit }], statuses: [{ quotes: [kept] }] }]);
  expect(outcomes).toEqual(['approved']);
});

test.each([
  ["don't  push", 'Please: **Don’t\npush**.', 'Don’t\npush'],
  ['不要部署', '修好以后不要部署。', '不要部署'],
  ['use [REDACTED] only', 'We use tools. Then use abc123 only.', 'use abc123 only'],
  ['push 🚀', 'PUSH 🚀!', 'PUSH 🚀'],
  ['do push', 'do not push', null],
  ['do ... push', 'do not push', null],
  ['[REDACTED]', 'anything', null],
])('the quotation %j stands in %j as %j', (quote, text, found) => {
  expect(locate(quote, text)).toBe(found);
});

test('a model cannot bridge words that it dislikes with a stand-in of its own', () => {
  const question = {
    id: '',
    topic: 'status' as const,
    shown: { limit: LIMIT, text: 'Do not wait, just push.' },
  };
  expect(
    checkAnswer(question, { reason: '', quotes: ['Do not [REDACTED] push'], status: 'present' }),
  ).toEqual({ rejected: 'unquoted' });
});
