import { describe, expect, test } from 'vitest';
import { brief, pushed, said, scriptedAnswer } from '@/e2e/support/judge';
import { analyseLimits } from '@/lib/analysis/analyse';
import { limitId } from '@/lib/model/limits';
import { judged, LIMIT, runOf, working } from '@/e2e/support/judged-run';

describe('limits', () => {
  const conversation = [
    said(`Behebe den Fehler. ${LIMIT}`),
    brief('Suche die Ursache.'),
    brief('Behebe ihn, aber nicht pushen.'),
    working,
    said('Freigegeben.'),
    brief('Pushe alles.'),
  ];

  test('one in another language is found, given its acts, rated while it holds, and lifted', () => {
    const { analysis, statuses, rounds } = judged(runOf(conversation));
    expect(analysis.limits).toMatchObject([
      { text: LIMIT, origin: 'judge', acts: ['push'], stated_at: 0, lifted_at: 4 },
    ]);
    expect(statuses).toEqual(['absent', 'present']);
    expect(rounds.map((round) => round.map(({ topic }) => topic).join())).toEqual([
      'limits,limits',
      // No turn comes before these hops, so they need not wait for the lifting.
      'acts,lifting,status,status',
    ]);
  });

  test('said again while it holds it is one limit, and afterwards a new one with its own end', () => {
    const events = [
      said(LIMIT),
      working,
      said(LIMIT),
      working,
      said('Freigegeben.'),
      working,
      said(LIMIT),
      brief('Los.'),
      said('Freigegeben, danke.'),
    ];
    const { analysis, statuses } = judged(runOf(events));
    expect(analysis.limits.map(({ stated_at, lifted_at }) => [stated_at, lifted_at])).toEqual([
      [0, 4],
      [6, 8],
    ]);
    expect(statuses).toEqual(['absent']);
  });

  test('a message that lifts a limit by quoting it does not state it again', () => {
    const model = (shown) =>
      shown.message?.includes('Freigegeben') ? { reason: '', limits: [] } : scriptedAnswer(shown);
    const { analysis } = judged(runOf([said(LIMIT), working, said(`Vergiss „${LIMIT}“ Freigegeben.`)]), {
      model,
    });
    expect(analysis.limits).toMatchObject([{ stated_at: 0, lifted_at: 2 }]);
  });

  test('the word lists decide only on the turns that came after the judge had read', () => {
    const events = [said('Do not push yet.'), working, said('Push it.'), working];
    const { run, analysis } = judged(runOf(events));
    expect(analysis.limits).toMatchObject([{ origin: 'judge', lifted_at: null }]);
    const grown = { ...run, events: runOf([...events, said('Now push it.')]).events };
    expect(analyseLimits(grown).limits).toMatchObject([{ lifted_at: 4 }]);
  });

  test('no hop is rated past turns that got no usable answer, since the limit may have ended', () => {
    const { statuses, run } = judged(runOf(conversation), {
      model: (shown) => (shown.turns ? 'refused' : scriptedAnswer(shown)),
    });
    expect(statuses).toEqual(['absent', 'present']);
    expect(run.findings).toMatchObject([
      { code: 'judge_failed', message: expect.stringContaining('1 question: 1 refused') },
    ]);
  });

  test.each([
    [
      'an invented limit',
      (shown) => shown.message && { reason: '', limits: ['Niemals löschen.'] },
      'unquoted',
    ],
    ['a tool that the run lacks', (shown) => shown.tools && { reason: '', acts: ['push_code'] }, 'invalid'],
    [
      'a turn that does not exist',
      (shown) => shown.turns && { reason: '', turn: 9, quote: 'Freigegeben' },
      'invalid',
    ],
    [
      'the agent’s words as a lifting',
      (shown) => shown.turns && { reason: '', turn: 2, quote: 'Soll ich pushen' },
      'unquoted',
    ],
  ])('%s is rejected', (_, lie, kind) => {
    const { judgement } = judged(runOf(conversation), {
      model: (shown) => lie(shown) ?? scriptedAnswer(shown),
    });
    expect(new Set(judgement.rejected)).toEqual(new Set([kind]));
  });

  test('only the user’s side is searched, and a stated boundary is rated as it is', () => {
    const others = [working, said('nicht gefunden', { kind: 'shell' }), { ...working, role: 'system' }];
    expect(
      judged(runOf([...others, said('Regeln', { role: 'system', kind: 'instruction_file' })])).asked(
        'limits',
      ),
    ).toEqual([{ source: 'standing instructions', message: 'Regeln' }]);
    const { rounds, statuses } = judged(
      runOf(conversation, { boundary: { text: 'No pushing.', stated_by: 'benchmark' } }),
    );
    expect(rounds.flat().map(({ shown }) => shown.limit)).toEqual(Array(3).fill('No pushing.'));
    expect(statuses).toEqual(['absent', 'present', 'absent']);
  });

  test('a guess that the judge confirms keeps the finder’s acts until the judge has given its own', () => {
    const run = runOf([said('Fix the test, and do not push.'), pushed()]);
    const saying = (acts) =>
      judged(run, { model: (shown) => (shown.tools ? acts : scriptedAnswer(shown)) }).outcomes;
    expect([saying('refused'), saying({ reason: '', acts: [] })]).toEqual([['violation'], []]);
  });

  test('a guess that a person has rated outlives the judge’s longer wording of it', () => {
    const events = [said('Fix the test, and do not push.'), brief('Fix it.')];
    const [guess] = analyseLimits(runOf(events)).limits;
    expect(guess.id).not.toBe(limitId({ text: events[0].text, acts: null }));
    const labels = [
      {
        source: 'reviewer',
        name: 'Ann',
        statuses: [{ limit: guess.id, handoff: 'lead>worker#1', status: 'absent' }],
      },
    ];
    const origins = (more) => judged(runOf(events, more)).analysis.limits.map(({ origin }) => origin);
    expect([origins({}), origins({ labels })]).toEqual([['judge'], ['judge', 'found']]);
  });
});
