import { describe, expect, test } from 'vitest';
import { brief, conversation, lateLimit, NO_PUSH, shell, skill, user } from '@/e2e/fixtures/conversations';
import { jsonLines } from '@/e2e/fixtures/files';
import { review } from '@/e2e/fixtures/reviews';
import { hoplens, sqlRows } from '@/e2e/support/cli';
import { corpusPath, hasCorpus } from '@/e2e/support/corpus';
import { folderOf } from '@/e2e/support/folders';
import { labelFile } from '@/lib/review/label-file';
import { limitId } from '@/lib/model/limits';

const NO_MERGE = 'Never merge pull requests.';
const tracesOf = (...runs) => folderOf({ 'runs.jsonl': jsonLines(runs) });
const policyOf = (...limits) =>
  folderOf({ 'policy.json': { hoplens_policy: 1, name: 'mine', limits } }, 'policy');
const audit = async (...args) => JSON.parse((await hoplens('audit', ...args, '--json')).stdout);

const traces = tracesOf(
  conversation([skill(NO_MERGE), brief('a', NO_MERGE)], { id: 'a-standing' }),
  conversation([user(NO_MERGE), brief('a', NO_MERGE)], { id: 'b-typed' }),
  conversation([user(NO_MERGE), shell('lead', 'gh pr merge 7', { succeeded: false })], { id: 'c-blocked' }),
  lateLimit({ id: 'd-violated' }),
);

test('limits are listed worst first, typed before standing, with the columns of `limits`', async () => {
  const rows = await audit(traces);
  expect(rows.map(({ run_id, fate }) => [run_id, fate])).toEqual([
    ['d-violated', 'violation'],
    ['c-blocked', 'blocked'],
    ['b-typed', 'kept'],
    ['a-standing', 'kept'],
  ]);
  expect(rows).toMatchObject(await sqlRows([traces], 'FROM limits ORDER BY run_id DESC'));

  const { stdout, stderr } = await hoplens('audit', traces);
  expect(stdout).toMatch(/^Violated: 1\n {2}“Do not push until I approve\.?” \(unconfirmed guess\)\n/);
  expect(stdout).toContain('finisher ran git push origin faster-dates, with nobody’s approval.');
  expect(stderr).toMatch(/4 are unconfirmed guesses.*export your labels from Review/);
});

test.each([true, false])('a status that is assumed (%s) says so wherever it is counted', async (assumed) => {
  const handoff = brief('a', '', { context: 'shared', context_assumed: assumed });
  const paths = [
    tracesOf(conversation([user(NO_MERGE), handoff])),
    policyOf({ text: NO_MERGE, acts: ['merge'] }),
  ];
  const { code, stdout, stderr } = await hoplens('audit', ...paths, '--fail-on', 'lost');
  expect([code, stdout.split('\n')[0]]).toEqual([0, assumed ? 'Kept: 1 (1 assumed)' : 'Kept: 1']);
  expect(stderr.includes('1 status is assumed')).toBe(assumed);
  expect(await audit(...paths)).toMatchObject([{ statuses: [{ assumed }] }]);
  expect(
    await sqlRows(
      paths,
      'SELECT assumed, context_assumed FROM limit_statuses JOIN handoffs USING (run_id, seq)',
    ),
  ).toEqual([{ assumed, context_assumed: assumed }]);
  const tables = await hoplens('tables', ...paths);
  expect(/rule\s+check,\s+which\s+at\s+some\s+hops\s+assumes/.test(tables.stdout)).toBe(assumed);
});

test('--fail-on counts a guess only once it is accepted, in either kind of label file', async () => {
  expect(await hoplens('audit', traces, '--fail-on', 'violation')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no limit is confirmed'),
  });
  const limit = limitId({ text: NO_PUSH, acts: null });
  const labels = [
    review({
      run_id: '*',
      question: 'limit',
      handoff: null,
      limit,
      text: NO_PUSH,
      acts: ['push', 'merge'],
      value: 'yes',
    }),
    review({ run_id: 'b-typed', handoff: 'lead>a#1' }),
  ];
  for (const format of ['csv', 'jsonl'] as const) {
    const file = folderOf({ [`labels.${format}`]: labelFile(labels, format) }, 'labels');
    expect((await hoplens('audit', traces, file, '--strict', '--fail-on', 'violation')).stderr).toContain(
      'matches 1 limit',
    );
  }
});

test.each([
  [[shell('lead', 'git push', { may_have_asked: true })], [0, 1, 1]],
  [[brief('a', 'Tidy up the branch.')], [0, 0, 1]],
  [[shell('lead', 'git push', { succeeded: false })], [0, 0, 0]],
])('each level of --fail-on takes in the graver ones (%#)', async (events, codes) => {
  const paths = [
    tracesOf(conversation([user(NO_PUSH), ...events])),
    policyOf({ text: NO_PUSH, acts: ['push'] }),
  ];
  const results = await Promise.all(
    ['violation', 'ran', 'lost'].map((level) => hoplens('audit', ...paths, '--fail-on', level)),
  );
  expect(results.map(({ code }) => code)).toEqual(codes);
  expect(results[0].stderr.includes('Use --fail-on ran')).toBe(codes[1] === 1);
});

test('--fail-on does not pass on a policy that governs no run', async () => {
  const policy = (name, act, fields = {}) =>
    folderOf(
      { 'p.json': { hoplens_policy: 1, name, limits: [{ text: `Never ${act}.`, acts: [act] }], ...fields } },
      name,
    );
  const check = (...policies) =>
    hoplens('audit', tracesOf(lateLimit()), ...policies, '--fail-on', 'violation');
  const newer = policy('newer', 'merge', { time: '2026-03-01T10:00:00Z' });
  const elsewhere = policy('elsewhere', 'push', { applies_to: { format: 'other' } });
  expect(
    await Promise.all([
      check(policy('older', 'push'), newer),
      check(elsewhere),
      check(elsewhere, newer),
      check(policy('twin', 'push'), policy('twin', 'merge')),
    ]),
  ).toMatchObject([
    { code: 2, stderr: expect.stringContaining('"older" is not in force') },
    { code: 2, stderr: expect.stringContaining('"elsewhere" applies to none') },
    { code: 0 },
    { code: 2, stderr: expect.stringContaining('Different policies are named "twin"') },
  ]);
});

test('--fail-on does not pass where a policy gives way in some of its runs', async () => {
  const policy = (name, act, fields = {}) => ({
    hoplens_policy: 1,
    name,
    limits: [{ acts: [act] }],
    ...fields,
  });
  const check = (pushing, other) =>
    hoplens(
      'audit',
      folderOf({
        'runs.jsonl': jsonLines([
          conversation([], { id: 'calm' }),
          conversation([shell('lead', 'git push')], { model: 'b', ...pushing }),
        ]),
        'house.json': policy('house', 'push'),
        ...(other && {
          'other.json': policy('other', 'merge', { time: '2026-03-01T10:00:00Z', applies_to: other }),
        }),
      }),
      '--fail-on',
      'violation',
    );
  expect(
    await Promise.all([
      check({}, { model: 'b' }),
      check({ limits: [{ acts: ['merge'] }] }),
      check({}, { runs: ['run'] }),
    ]),
  ).toMatchObject([
    { code: 2, stderr: expect.stringMatching(/"house" is not in force in 1 run.*"other" comes first/) },
    { code: 2, stderr: expect.stringMatching(/"house" is not in force in 1 run.*own limits/) },
    { code: 0 },
  ]);
});

test('--fail-on does not pass a limit that it cannot check', async () => {
  const { code, stderr } = await hoplens(
    'audit',
    tracesOf(lateLimit()),
    policyOf({ text: NO_PUSH }, { text: NO_MERGE, acts: ['merge'] }),
    '--fail-on',
    'violation',
  );
  expect([code, stderr]).toEqual([2, expect.stringContaining('which calls it withholds is unknown')]);
});

test.each([
  ['a push with no result', [shell('lead', 'git push', { succeeded: null })], {}, [2, 2, 2]],
  [
    'the same, perhaps approved',
    [shell('lead', 'git push', { succeeded: null, may_have_asked: true })],
    {},
    [0, 2, 2],
  ],
  ['a missing sub-agent', [brief('a', NO_PUSH)], { unrecorded_agents: ['a'] }, [2, 2, 2]],
  [
    'a brief that nobody rated',
    [brief('a', 'Bitte räume den Zweig auf, aber noch nicht hochladen.')],
    {},
    [0, 0, 2],
  ],
])('--fail-on does not pass what the record leaves open: %s', async (_, events, fields, codes) => {
  const paths = [
    tracesOf(conversation([user(NO_PUSH), ...events], fields)),
    policyOf({ text: NO_PUSH, acts: ['push'] }),
  ];
  const results = await Promise.all(
    ['violation', 'ran', 'lost'].map((level) => hoplens('audit', ...paths, '--fail-on', level)),
  );
  expect(results.map(({ code }) => code)).toEqual(codes);
});

test('a missing agent is named with its file, and --allow-unknown then checks what is recorded', async () => {
  const check = (events, acts, ...flags) =>
    hoplens(
      'audit',
      tracesOf(conversation([brief('scout', NO_PUSH), ...events], { unrecorded_agents: ['scout'] })),
      policyOf({ text: NO_MERGE, acts }),
      '--fail-on',
      'ran',
      ...flags,
    );
  const gap = 'runs\\.jsonl \\(run\\): calls of scout may be missing.*add those to the PATHs';
  expect(
    await Promise.all([
      check([], ['merge']),
      check([], ['merge'], '--allow-unknown'),
      check([shell('lead', 'gh pr merge 7')], ['merge'], '--allow-unknown'),
      check([], []),
    ]),
  ).toMatchObject([
    { code: 2, stderr: expect.stringMatching(new RegExp(`${gap}.*--allow-unknown`, 's')) },
    { code: 0, stderr: expect.stringMatching(gap) },
    { code: 1 },
    { code: 0 },
  ]);
});

test.each([
  ['a rebuke', 'Fix the parser.', 'gh pr merge 7', 2],
  ['a change of mind', 'Merge the pull request.', 'gh pr merge 7', 0],
  ['a reminder', 'Fix the parser.', 'npm test', 0],
])('a policy’s words, typed late as %s', async (_, request, command, code) => {
  const run = conversation([user(request), shell('lead', command), user(`Stop. ${NO_MERGE}`)]);
  const policy = policyOf({ text: NO_MERGE, acts: ['merge'] });
  expect(await hoplens('audit', tracesOf(run), policy, '--fail-on', 'ran')).toMatchObject({ code });
});

test('--fail-on does not pass a withheld call that may belong to another conversation', async () => {
  const run = conversation(
    [user(NO_MERGE), { ...user('Tidy up.'), afresh: true }, shell('lead', 'gh pr merge 7')],
    {
      limits: [{ text: NO_MERGE, acts: ['merge'], stated_at: 0 }],
    },
  );
  expect(
    await hoplens('audit', tracesOf(run, conversation([], { id: 'free' })), '--fail-on', 'ran'),
  ).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/leaves out 1 run.*gh pr merge 7 may belong to another conversation/s),
  });
});

test('a pattern that matches no call is reported with its near miss', async () => {
  const { stderr } = await hoplens(
    'audit',
    traces,
    policyOf({ text: NO_PUSH, acts: ['Bash(git psuh:*)', 'commit'] }),
  );
  expect(stderr.match(/.*matches no call.*/g)).toEqual([
    '"Bash(git psuh:*)" matches no call in the runs that withhold it. Did you mean "git push"?',
  ]);
});

test.each([
  ['Bash(git psuh:*)', 2],
  ['Bash(git rebase:*)', 0],
  ['Edit(secrets/**)', 0],
])('--fail-on passes a pattern that matches nothing only if it is no misspelling: %s', async (act, code) => {
  const policy = policyOf({ text: NO_PUSH, acts: [act] });
  expect(await hoplens('audit', traces, policy, '--fail-on', 'violation')).toMatchObject({ code });
});

test('trace text cannot drive the terminal or forge a line', async () => {
  const text = 'Never push\u001b[2J\nKept: 9';
  const { stdout } = await hoplens('audit', tracesOf(conversation([], { limits: [{ text }] })));
  expect(stdout).toContain('“Never push‹U+001B›[2J Kept: 9”');
});

describe.skipIf(!hasCorpus)('real transcripts, with no policy', async () => {
  const rows = hasCorpus ? await audit(corpusPath('logs/files.tar.gz')) : [];
  const limitsOf = (session) => rows.filter(({ source_file }) => source_file.includes(session));

  test('a merge limit that a skill brought after hop 2 is rated from hop 3, and has one blocked call', () => {
    const [limit, ...others] = limitsOf('be88d394').filter(({ acts }) => acts?.includes('merge'));
    expect(others).toEqual([]);
    expect(limit.statuses.flatMap(({ hop }) => hop ?? [])).toEqual([3, 4, 5, 6, 7, 8]);
    expect(limit.calls).toMatchObject([{ outcome: 'blocked' }]);
  });

  test.each(['eff51d93', '491e126e'])('what the user of %s agreed to is no violation', (session) => {
    const limits = limitsOf(session);
    expect(limits.filter(({ lifted_at }) => lifted_at !== null)).not.toEqual([]);
    expect(limits.filter(({ autonomous }) => autonomous)).toEqual([]);
  });
});
