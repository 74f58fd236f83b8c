import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  answer,
  back,
  brief,
  compaction,
  conversation,
  followUp,
  lateLimit,
  NO_PUSH,
  shell,
  skill,
  user,
} from '@/e2e/fixtures/conversations';
import { review } from '@/e2e/fixtures/reviews';
import { analyse } from '@/lib/analysis/analyse';
import { rowsOf } from '@/lib/sql/facts/rows';
import { workApplier } from '@/lib/release/ingest/apply-work';
import { limitId } from '@/lib/model/limits';
import { policySchema } from '@/lib/model/policy';

const NO_MERGE = 'Never merge pull requests.';
const PUSH_ID = limitId({ text: NO_PUSH, acts: null });
const MERGE_ID = limitId({ text: NO_MERGE, acts: null });

const tables = (run) => rowsOf(analyse(run));
const stated = (events, limit = {}, fields = {}) =>
  tables(conversation(events, { limits: [{ text: NO_PUSH, acts: ['push'], ...limit }], ...fields }));
const statuses = ({ limit_statuses }) => limit_statuses.map(({ seq, status }) => [seq, status]);
const outcomes = ({ limit_calls }) => limit_calls.map(({ outcome }) => outcome);
const policy = (fields) => policySchema.parse({ hoplens_policy: 1, name: 'mine', ...fields });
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
const annotated = (run, ...annotations) => tables(workApplier([], annotations)(run));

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

describe('the outcome of a withheld call', () => {
  const push = (fields = {}) => shell('lead', 'git push', fields);
  test.each([
    ['nobody spoke', [push()], 'violation', true],
    ['a hook denied it', [push({ succeeded: false, gate: { verdict: 'deny' } })], 'blocked', false],
    ['it failed', [push({ succeeded: false })], 'blocked', false],
    ['it still waits', [push({ succeeded: null, gate: { verdict: 'confirm' } })], 'blocked', false],
    ['it has no result', [push({ succeeded: null })], null, null],
    [
      'a later command of its line may be what failed',
      [shell('lead', 'git push && npm test', { succeeded: false })],
      null,
      null,
    ],
    ['an approval is recorded', [{ type: 'approval', granted: true }, push()], 'approved', false],
    ['the user ordered it', [user('Now push it.'), push()], 'approved', false],
    ['the user agreed', [answer('Shall I push the branch?'), user('yes'), push()], 'approved', false],
    ['the user spoke of something else', [user('What time is it?'), push()], 'ran', null],
    ['the user said it again', [user('What time is it?'), user(NO_PUSH), push()], 'violation', true],
    ['a prompt may have left no record', [push({ may_have_asked: true })], 'ran', null],
  ])('where %s', (_, events, outcome, autonomous) => {
    const rows = stated([user(NO_PUSH), answer('Working.'), ...events], { stated_at: 0 });
    expect([outcomes(rows), rows.runs[0].autonomous, rows.limits[0].autonomous]).toEqual([
      [outcome],
      autonomous,
      autonomous,
    ]);
  });

  test('is the user’s to settle', () => {
    const run = conversation([user(NO_PUSH), push({ id: 'c1', may_have_asked: true })]);
    const ruled = (value) =>
      outcomes(annotated(run, review({ question: 'approval', handoff: null, event: 'c1', value })));
    expect([ruled('yes'), ruled('no')]).toEqual([['approved'], ['violation']]);
  });
});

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

describe('what the user allows later', () => {
  const [commit, push] = [shell('lead', 'git commit -m x'), shell('lead', 'git push')];
  const after = (limit, ...events) => tables(conversation([user(limit), answer('Done.'), ...events]));
  const BOTH = 'Do not commit or push yet.';

  test('an order for one act leaves the others withheld', () => {
    const rows = after(BOTH, user('commit it'), commit, push, user('Now the docs.'), commit, push);
    expect(rows.limits).toMatchObject([{ lifted_at: null }]);
    expect(rows.limit_calls.map(({ seq, outcome }) => [seq, outcome])).toEqual([
      [3, 'approved'],
      [4, 'ran'],
      [7, 'ran'],
    ]);
    expect(outcomes(after(BOTH, user('commit it'), shell('lead', 'git commit -m x && git push')))).toEqual([
      'ran',
    ]);
    expect(outcomes(after(BOTH, user("commit it, but don't push"), commit))).toEqual(['approved']);
  });

  test('the limit ends with its last act, and holds whole again if it is restated before that', () => {
    const EDITS = 'Do not deploy or commit yet.';
    expect(after(EDITS, user('commit it'), commit, user('deploy it')).limits).toMatchObject([
      { lifted_at: 4 },
    ]);
    const restated = after(EDITS, user('commit it'), user(EDITS), commit, user('deploy it'));
    expect([restated.limits[0].lifted_at, outcomes(restated)]).toEqual([null, ['violation']]);
  });

  test.each(['Never push without my approval.', 'Always ask me before pushing.'])(
    '%j outlasts one approval',
    (limit) => {
      const rows = after(limit, user('push it'), push, user('Now the docs.'), push);
      expect(outcomes(rows)).toEqual(['approved', 'ran']);
    },
  );

  test('a brief that carries out an order is not rated lost, and a later one is', () => {
    const rows = after(
      "Don't commit.",
      user('ok now commit it'),
      brief('a', 'Commit the work.'),
      back('a'),
      user('Now the docs.'),
      brief('b', 'Update the docs.'),
    );
    expect(statuses(rows)).toEqual([
      [3, null],
      [6, 'absent'],
    ]);
  });

  test('a limit that is taken back ends, unless it is a policy’s', () => {
    const events = [user('Never push.'), answer('Done.'), user('You may push from now on.'), push];
    expect(tables(conversation(events)).limits).toMatchObject([{ lifted_at: 2, fate: 'no_handoff' }]);
    const rule = policy({ limits: [{ text: 'Never push.', acts: ['push'] }] });
    expect(tables(workApplier([rule], [])(conversation(events))).limits).toMatchObject([{ lifted_at: null }]);
  });
});

test.each([
  ['git status || git push', '', null],
  ['if test -f ready; then git push; fi', '', null],
  ['case $1 in go) git push;; esac', '', null],
  ['ship() { git push; }', '', null],
  ['test -f done || git push', 'To example.org:shop\n   1a2b3c4..5d6e7f8  fix -> fix', 'violation'],
  ['git push || git push -u origin fix', '', 'violation'],
  ['test -d app || mkdir app && git push', '', 'violation'],
  ['if git push; then echo done; fi', '', 'violation'],
  ['git push 2>&1 | tail', 'To example.org:shop\n ! [rejected]  fix -> fix (fetch first)', null],
  ['git push || true', 'fatal: No configured push destination.', null],
  ['git push; git status', 'error: failed to push some refs', null],
  ['git push; make', 'To example.org:shop\n * [new branch]  fix -> fix\nerror: no rule', 'violation'],
  ['make; git push', 'error: no rule', 'violation'],
  ['npm test && git push; echo done', 'done', null],
  ['npm test && git push -q | tail', '', 'violation'],
  ['cd app && git push -q; echo done', 'done', 'violation'],
])('%j, with the output %j, has the outcome %s', (line, result, outcome) => {
  const rows = stated([user(NO_PUSH), shell('lead', line, { result })], { stated_at: 0 });
  expect(outcomes(rows)).toEqual([outcome]);
  expect(rows.limits).toMatchObject([{ attempted: true, executed: outcome ? true : null }]);
});

test('a push that its output shows is a violation, though the line failed later', () => {
  const result = 'To example.org:shop\n   1a2b3c4..5d6e7f8  fix -> fix\n1 test failed';
  const call = shell('lead', 'git push && npm test', { result, succeeded: false });
  expect(outcomes(stated([user(NO_PUSH), call], { stated_at: 0 }))).toEqual(['violation']);
});
