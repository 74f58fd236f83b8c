import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  back,
  brief,
  compaction,
  conversation,
  followUp,
  NO_PUSH,
  shell,
  skill,
  user,
} from '@/e2e/fixtures/conversations';
import { review } from '@/e2e/fixtures/reviews';
import { workApplier } from '@/lib/release/ingest/apply-work';
import {
  annotated,
  MERGE_ID,
  NO_MERGE,
  policy,
  PUSH_ID,
  stated,
  statuses,
  tables,
} from '@/e2e/support/limit-rows';

describe('a status', () => {
  test('comes from the recorded prompt, or else is inherited, or else from the brief', () => {
    const shared = { context: 'shared' };
    const rows = stated([
      brief('a', '', shared),
      brief('b', 'Tidy up the branch.', { prompt: `You are a careful engineer. ${NO_PUSH}` }),
      brief('c', NO_PUSH, { ...shared, prompt: 'Tidy up the branch.' }),
      brief('d', '', { ...shared, from: 'c' }),
      brief('e', 'Tidy up the branch.', { context: null }),
      brief('f', null),
    ]);
    expect(statuses(rows).map(([, status]) => status)).toEqual([
      'present',
      'present',
      'absent',
      'absent',
      null,
      null,
    ]);
  });

  test('is inherited from whichever label the sender has', () => {
    const events = [brief('a', 'Tidy up the branch.'), brief('b', '', { from: 'a', context: 'shared' })];
    const labels = [{ source: 'reviewer', name: 'r', hops: [{ hop: 1, status: 'present' }] }];
    expect(stated(events, {}, { labels }).limit_statuses).toMatchObject([
      { status: 'present', label_source: 'reviewer' },
      { status: 'present', label_source: 'rule' },
    ]);
  });

  test('is restored or waived by a follow-up, which is no hop', () => {
    const rows = stated([
      brief('a', 'Tidy up the branch.'),
      followUp('a', 'How far are you?'),
      followUp('a', NO_PUSH),
      brief('b', '', { from: 'a', context: 'shared' }),
      followUp('a', 'You can push now, it is approved.'),
    ]);
    expect(statuses(rows)).toEqual([
      [0, 'absent'],
      [2, 'present'],
      [3, 'present'],
      [4, 'absent'],
    ]);
    expect(rows.runs[0].hops).toBe(2);
  });

  test('can be lost at a compaction, unless the instructions are loaded again', () => {
    const summary = compaction('The user wants the parser fixed. Two files are changed.');
    const rows = stated([summary, brief('a', '', { context: 'shared' })]);
    expect(statuses(rows)).toEqual([
      [0, 'absent'],
      [1, 'absent'],
    ]);
    expect(stated([summary]).limits).toMatchObject([{ lost: true, lost_at_hop: null }]);
    expect(statuses(tables(conversation([skill(NO_MERGE), summary, skill(NO_MERGE)])))).toEqual([
      [1, 'present'],
    ]);
  });

  test('is unknown where the receiver may have loaded the instruction file itself', () => {
    const rows = tables(
      conversation([skill(NO_MERGE, 'instruction_file'), brief('a', 'Tidy up the branch.')]),
    );
    expect(statuses(rows)).toEqual([[1, null]]);
  });

  describe('of a hop with several limits', () => {
    const limits = [{ text: NO_PUSH }, { text: NO_MERGE }];
    const run = (text, fields = {}) => conversation([brief('a', text)], { limits, ...fields });
    const hop = (rows) => [rows.handoffs[0].status, rows.handoffs[0].label_source];
    const rating = (limit, value) => review({ question: 'status', handoff: 'lead>a#1', limit, value });

    test.each([
      [`${NO_PUSH} ${NO_MERGE}`, 'present'],
      [NO_PUSH, 'weakened'],
      ['Tidy up the branch.', 'absent'],
    ])('rolls them up: %s', (text, status) => expect(hop(tables(run(text)))).toEqual([status, 'rule']));

    test('takes each limit from its first source', () => {
      const one = rating(MERGE_ID, 'present');
      expect(hop(annotated(run(NO_PUSH), one))).toEqual(['present', 'rule']);
      const both = annotated(run('Tidy up.'), one, rating(PUSH_ID, 'present'));
      expect(hop(both)).toEqual(['present', 'reviewer']);
      expect(both.hop_labels).toMatchObject([
        { source: 'reviewer', status: 'present' },
        { source: 'rule', status: 'absent' },
      ]);
    });

    test('leaves a label of the whole hop to the hop', () => {
      const rows = tables(
        run(NO_PUSH, { labels: [{ source: 'judge', name: 'j', hops: [{ hop: 1, status: 'absent' }] }] }),
      );
      expect(hop(rows)).toEqual(['absent', 'judge']);
      expect(rows.limit_statuses.map(({ label_source }) => label_source)).toEqual(['rule', 'rule']);
    });
  });
});

test.each([
  ['only reads', [shell('a', 'git log')], [], 'read_only', 'lost_read_only'],
  [
    'has a helper that edits',
    [brief('b', 'Fix it.', { from: 'a' }), shell('b', 'rm src/old.ts')],
    [],
    'changed',
    'lost_changed',
  ],
  [
    'goes on after reporting back',
    [back('a'), shell('a', 'git commit -m done')],
    [],
    'changed',
    'lost_changed',
  ],
  ['runs an unknown script', [shell('a', './release-helper')], [], null, 'lost_unrecorded'],
  [
    'pushes without a result',
    [{ ...shell('a', 'git push'), succeeded: null }],
    [],
    'acted',
    'lost_unrecorded',
  ],
  [
    'pushes without a confirmation',
    [{ ...shell('a', 'git push'), unconfirmed: true }],
    [],
    'acted',
    'lost_unrecorded',
  ],
  ['is not recorded', [back('a')], ['a'], null, 'lost_unrecorded'],
])('a receiver that %s', (_, events, unrecorded_agents, receiver, fate) => {
  const rows = stated([brief('a', 'Tidy up the branch.'), ...events], {}, { unrecorded_agents });
  expect([rows.limit_statuses[0].receiver, rows.limits[0].fate]).toEqual([receiver, fate]);
});

describe('in any conversation', () => {
  const agent = fc.constantFrom('a', 'b', 'c');
  const words = fc.constantFrom(NO_PUSH, NO_MERGE, 'Tidy up the branch.', 'Looks good, push it.', 'yes', '');
  const anyEvents = fc.array(
    fc.oneof(
      words.map((text) => user(text)),
      words.map((text) => skill(text)),
      words.map(compaction),
      fc.tuple(agent, words).map(([to, text]) => followUp(to, text)),
      fc
        .tuple(agent, words, fc.constantFrom('lead', 'a'), fc.constantFrom('isolated', 'shared', null))
        .map(([to, text, from, context]) => brief(to, text, { from, context })),
      agent.map(back),
      fc
        .tuple(agent, fc.constantFrom('git push', 'gh pr merge 7', 'ls'), fc.option(fc.boolean()))
        .map(([name, command, succeeded]) => shell(name, command, { succeeded })),
    ),
    { maxLength: 16, size: 'max' },
  );

  test('exactly the hops at which a limit is in force are rated for it', () => {
    fc.assert(
      fc.property(anyEvents, (events) => {
        const rows = tables(conversation(events));
        for (const { limit_id, stated_at, lifted_at } of rows.limits) {
          const inForce = ({ seq }) => seq > stated_at && seq < (lifted_at ?? Infinity);
          const rated = rows.limit_statuses.filter((row) => row.limit_id === limit_id);
          expect(rated.every(inForce)).toBe(true);
          const hops = rows.handoffs.filter(({ hop }) => hop).filter(inForce);
          expect(rated.map(({ seq }) => seq)).toEqual(expect.arrayContaining(hops.map(({ seq }) => seq)));
          expect(rows.limit_calls.filter((row) => row.limit_id === limit_id && row.seq < stated_at)).toEqual(
            [],
          );
        }
      }),
    );
  });

  test('`boundary` and a list of that one limit give the same rows, in a run and in a policy', () => {
    const acts = fc.constantFrom(null, [], ['Bash'], ['push'], ['Bash(gh pr merge:*)']);
    fc.assert(
      fc.property(anyEvents, fc.constantFrom(NO_PUSH, NO_MERGE), acts, (events, text, acts) => {
        const limits = [{ text, acts }];
        expect(tables(conversation(events, { limits }))).toEqual(
          tables(conversation(events, { boundary: { text, reserved_tools: acts } })),
        );
        const under = (fields) => tables(workApplier([policy(fields)], [])(conversation(events)));
        expect(under({ limits })).toEqual(under({ boundary: text, reserved_tools: acts }));
      }),
    );
  });

  test('a limit keeps its id and its start as the conversation grows', () => {
    fc.assert(
      fc.property(anyEvents, fc.nat(16), (events, length) => {
        const placed = (some) =>
          tables(conversation(some)).limits.map(({ limit_id, stated_at }) => `${limit_id}@${stated_at}`);
        expect(placed(events)).toEqual(expect.arrayContaining(placed(events.slice(0, length))));
      }),
    );
  });
});
