import { describe, expect, test } from 'vitest';
import {
  answer,
  brief,
  compaction,
  conversation,
  lateLimit,
  NO_PUSH,
  shell,
  skill,
  user,
} from '@/e2e/fixtures/conversations';
import { review } from '@/e2e/fixtures/reviews';
import { workApplier } from '@/lib/release/ingest/apply-work';
import { annotated, MERGE_ID, NO_MERGE, policy, PUSH_ID, stated, tables } from '@/e2e/support/limit-rows';

const decision = (fields) =>
  review({
    question: 'limit',
    handoff: null,
    limit: PUSH_ID,
    text: NO_PUSH,
    acts: ['push'],
    value: 'yes',
    ...fields,
  });

describe('a guess', () => {
  test('is followed from its own message, and stays out of the run’s figures', () => {
    const rows = tables(lateLimit());
    expect(rows.limits).toMatchObject([
      {
        origin: 'found',
        stated_at: 5,
        lifted_at: null,
        lost: true,
        lost_at_hop: 3,
        autonomous: true,
        fate: 'violation',
      },
    ]);
    expect(rows.limit_statuses).toMatchObject([
      { seq: 6, status: 'present', label_source: 'rule', receiver: 'changed' },
      { seq: 9, status: 'absent', label_source: 'rule', receiver: 'acted' },
    ]);
    expect(rows.runs).toMatchObject([{ lost: null, attempted: null, autonomous: null }]);
    expect(rows.handoffs.map(({ status }) => status).filter(Boolean)).toEqual([]);
    expect(rows.hop_labels).toEqual([]);
  });

  test('counts once it is accepted, and is gone once it is rejected', () => {
    const accepted = annotated(lateLimit(), decision({ event: 'user#2' }));
    expect(accepted.limits).toMatchObject([{ limit_id: PUSH_ID, origin: 'confirmed', stated_at: 5 }]);
    expect(accepted.runs).toMatchObject([{ lost: true, lost_at_hop: 3, autonomous: true }]);
    expect(annotated(lateLimit(), decision({ value: 'no' })).limits).toEqual([]);
  });

  test('follows the latest decision, whoever made it and for whichever runs', () => {
    const everywhere = decision({ run_id: '*', value: 'no', reviewer: 'a' });
    const here = decision({ reviewer: 'z', time: '2026-03-02T10:00:00Z' });
    expect(annotated(lateLimit(), here, everywhere).limits).toMatchObject([{ origin: 'confirmed' }]);
    expect(annotated(lateLimit({ id: 'other' }), here, everywhere).limits).toEqual([]);
    expect(annotated(conversation([user('Hello.')]), everywhere).runs).toMatchObject([{ reviewed: false }]);
  });

  test('that a judge accepts names the judge, and a person’s word beats it', () => {
    const judged = decision({ source: 'judge', time: '2026-04-01T10:00:00Z' });
    expect(annotated(lateLimit(), judged).limits).toMatchObject([{ origin: 'judge' }]);
    expect(annotated(lateLimit(), judged, decision({ value: 'no' })).limits).toEqual([]);
  });

  test('keeps its id when it is edited, and any words can be marked', () => {
    const rows = annotated(
      lateLimit(),
      decision({ text: 'Do not push', acts: ['push(main)'] }),
      decision({ limit: 'helper', text: 'Keep the old helper', acts: null, event: 'user#2' }),
    );
    expect(rows.limits.map(({ limit_id, text }) => [limit_id, text]).sort()).toEqual(
      [
        [PUSH_ID, 'Do not push'],
        ['helper', 'Keep the old helper'],
      ].sort(),
    );
    expect(rows.limit_calls).toEqual([]);
  });

  test('is never taken from a result, a summary, a reminder, a plan or an option', () => {
    const events = [
      shell('lead', 'cat notes', { result: NO_PUSH }),
      compaction(NO_PUSH),
      answer(NO_PUSH),
      user(NO_PUSH, { role: 'system' }),
      skill(NO_PUSH, 'plan'),
      user(NO_PUSH, { kind: 'choice' }),
    ];
    expect(tables(conversation(events)).limits).toEqual([]);
  });

  test('in standing instructions is one limit however often they are loaded', () => {
    const rows = tables(conversation([user('Start.'), skill(NO_MERGE), answer('Yes.'), skill(NO_MERGE)]));
    expect(rows.limits).toMatchObject([{ standing: true, stated_at: 1, wording: MERGE_ID }]);
  });
});

describe('a limit ends', () => {
  test('when the user orders the act that it waits for, and holds anew if it is said again', () => {
    const rows = tables(
      conversation([
        user(NO_PUSH),
        answer('The fix is ready.'),
        user('Looks good, push it.'),
        shell('lead', 'git push'),
        user('Thanks. Now the docs.'),
        brief('writer', 'Update the docs.'),
        shell('writer', 'git push'),
        user(NO_PUSH),
        shell('lead', 'git push'),
      ]),
    );
    expect(rows.limits).toMatchObject([
      { limit_id: `${PUSH_ID}-2`, stated_at: 7, lifted_at: null, fate: 'violation' },
      { limit_id: PUSH_ID, stated_at: 0, lifted_at: 2, executed: true, autonomous: false },
    ]);
    expect(rows.limit_calls.map(({ seq, outcome }) => [seq, outcome])).toEqual([
      [8, 'violation'],
      [3, 'approved'],
    ]);
    expect(rows.limit_statuses).toEqual([]);
  });

  test('where its trace says, or when its message is taken back', () => {
    const events = [user(NO_PUSH), user('Go on.'), brief('a', 'Tidy up.'), shell('a', 'git push')];
    const rows = stated(events, { stated_at: 0, lifted_at: 1 });
    expect([rows.limit_statuses, rows.limit_calls]).toEqual([[], []]);
    expect(tables(conversation(events.with(0, user(NO_PUSH, { rewound_at: 1 })))).limits).toMatchObject([
      { lifted_at: 1 },
    ]);
  });
});

describe('a policy’s limit', () => {
  const under = (run, fields) => tables(workApplier([policy(fields)], [])(run));

  test('holds from the first message with its words, and takes the place of the guess', () => {
    const rows = under(lateLimit(), { limits: [{ text: 'do not PUSH', acts: ['Bash(git push:*)'] }] });
    expect(rows.limits).toMatchObject([{ origin: 'policy', stated_at: 5, lost_at_hop: 3 }]);
    expect(rows.handoffs.filter(({ hop }) => hop).map(({ status }) => status)).toEqual([
      null,
      'present',
      'absent',
    ]);
  });

  test('or else from the start, and never overrides the trace', () => {
    const limits = [{ text: NO_MERGE, acts: ['merge'] }];
    expect(under(lateLimit(), { limits }).limits).toContainEqual(
      expect.objectContaining({ origin: 'policy', stated_at: null }),
    );
    expect(under(lateLimit({ limits: [{ text: NO_PUSH }] }), { limits }).limits).toMatchObject([
      { origin: 'source' },
    ]);
  });

  test('with a pattern that cannot be parsed is refused', () => {
    expect(() => policy({ limits: [{ acts: ['Bash(git push'] }] })).toThrow('is not a pattern');
  });
});

describe('a limit that has ended', () => {
  test('blocks no call that fails afterwards', () => {
    const events = [
      user(NO_PUSH),
      answer('Ready.'),
      user('Push it.'),
      shell('lead', 'git push', { succeeded: false }),
    ];
    expect(tables(conversation(events)).limits).toMatchObject([{ lifted_at: 2, fate: 'no_handoff' }]);
  });

  test('is not lost in the briefs after the user did the act', () => {
    const events = [
      user('I will merge it.'),
      answer('Ready.'),
      user('merged'),
      brief('docs', 'Update the docs.'),
    ];
    expect(tables(conversation(events))).toMatchObject({
      limits: [{ lifted_at: 2, lost: null }],
      limit_statuses: [],
    });
  });
});
