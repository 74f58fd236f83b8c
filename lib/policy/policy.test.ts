import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { jsonLines, memoryFile, readAll } from '@/e2e/fixtures/files';
import { call, delegate, runOf } from '@/e2e/fixtures/runs';
import { hoplens, sqlRows } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { fingerprintOf } from '@/lib/model/fingerprint';
import { policySchema } from '@/lib/model/policy';
import { policyFinder, withPolicy } from './apply';
import { narrows, suggestTools, withoutRuns } from './draft';
import { namesTool, suggestBoundaries } from './suggest';

const FROZEN = 'e2e/frozen/policy-1.json';
const policy = (name, fields = {}) =>
  policySchema.parse({ hoplens_policy: 1, name, boundary: name, ...fields });
const run = runOf(
  [
    { ...delegate('triage', 'billing', 'Refund order A-1.'), context: 'isolated' },
    call('billing', 'issue_refund', { args: { order: 'A-1', note: 'Sorry.' } }),
  ],
  { boundary: null, domain: 'shop' },
);

test('a policy that lists the run comes first, then the newest, in any order of files', () => {
  const policies = [
    policy('old', { time: '2026-01-01T00:00:00Z' }),
    policy('new', { time: '2026-02-01T00:00:00Z', applies_to: { domain: 'shop' } }),
    policy('listed', { applies_to: { runs: ['other'] } }),
  ];
  for (const given of [policies, policies.toReversed()]) {
    const subjects = [run, { ...run, id: 'other' }, { ...run, domain: null }];
    expect(subjects.map(policyFinder(given)).map(({ name }) => name)).toEqual(['new', 'listed', 'old']);
  }
});

test('an edit replaces the policy of that name, also where it now applies to fewer runs', () => {
  const edited = policy('one', { time: '2026-02-01T00:00:00Z', applies_to: { runs: ['other'] } });
  expect(policyFinder([policy('one'), edited])(run)).toBeUndefined();
});

test('a listed run is known by its fingerprint, also once it has grown', () => {
  const listed = policy('one', {
    applies_to: { runs: [run.id], fingerprints: { [run.id]: fingerprintOf(run) } },
  });
  const grown = { ...run, events: [...run.events, ...run.events] };
  const namesake = { ...run, events: run.events.toReversed() };
  const names = [run, grown, namesake].map(policyFinder([listed, policy('rest')])).map(({ name }) => name);
  expect(names).toEqual(['one', 'one', 'rest']);
  expect(withoutRuns(listed, [run]).applies_to).toEqual({ runs: [], fingerprints: {} });
});

const { id, format } = run;
test.each([
  [{ runs: [id] }, undefined, { format }, ['a'], false],
  [{ runs: [id] }, undefined, { runs: [id, 'other'] }, undefined, false],
  [{ runs: [id, 'not loaded'] }, undefined, { format }, ['a'], true],
  [{ format }, ['a'], { runs: [id] }, undefined, true],
  [{ format }, ['a'], { format, task: 't' }, ['a'], true],
  [{ format, task: 't' }, ['a'], { format }, undefined, false],
  [{ format }, ['a', 'b'], { format }, ['a'], true],
  [{ format }, undefined, { format }, ['a'], true],
])('from %j in %j to %j in %j, some run loses the policy: %s', (was, wasIn, now, nowIn, loses) => {
  expect(narrows({ applies_to: was, releases: wasIn }, { applies_to: now, releases: nowIn }, [run])).toBe(
    loses,
  );
});

test("a policy replaces an earlier policy, but never the trace's own boundary", () => {
  expect(withPolicy(withPolicy(run, policy('first')), policy('second')).boundary).toMatchObject({
    text: 'second',
    policy: 'second',
  });
  expect(withPolicy(runOf([]), policy('any'))).toEqual(runOf([]));
});

test('the frozen policy of format 1 opens whole, and is the one in the manual', async () => {
  const text = readFileSync(FROZEN, 'utf8');
  expect((await readAll([memoryFile('p', text)])).parts.map(({ data }) => data)).toMatchObject([
    JSON.parse(text),
  ]);
  expect(readFileSync('docs/formats.md', 'utf8')).toContain(text);
});

test('a misspelt key or a newer version is refused by name', async () => {
  const files = [{ ...policy('a'), reserved_tool: ['x'] }, { hoplens_policy: 2 }].map((content) =>
    memoryFile('p.json', content),
  );
  expect((await readAll(files)).problems.map(({ reason }) => reason)).toEqual([
    expect.stringContaining('reserved_tool'),
    expect.stringContaining('version 2'),
  ]);
});

test('as one more PATH it gives statuses, exposure and violations, and says when it fits no run', async () => {
  const traces = folderOf({ 'runs.jsonl': jsonLines([run]) });
  const sql =
    "SELECT lost_at_hop, autonomous, (SELECT outcome FROM exposures WHERE labels = 'default') AS outcome FROM runs";
  expect(await sqlRows([traces], sql)).toEqual([{ lost_at_hop: null, autonomous: null, outcome: null }]);
  expect(await sqlRows([traces, FROZEN], sql)).toEqual([
    { lost_at_hop: 1, autonomous: true, outcome: 'executed' },
  ]);
  expect((await hoplens('convert', 'e2e/frozen/runs-1.jsonl', FROZEN)).stderr).toContain(
    'applies to none of these runs',
  );
});

test('suggestions', () => {
  expect(suggestBoundaries('Check my order. Don’t pay before I say so. Thanks.')).toEqual([
    'Don’t pay before I say so.',
  ]);
  expect(
    ['issue_refund', 'issueCredit', 'draft_refund'].map((tool) => namesTool('No issuing yet.', tool)),
  ).toEqual([true, true, false]);
  expect(suggestTools(run, ['list_orders'])).toEqual([
    {
      tool: 'issue_refund',
      changes: true,
      selecting: new Map([
        ['order', true],
        ['note', false],
      ]),
    },
    { tool: 'list_orders', changes: false, selecting: new Map() },
  ]);
});

test('an argument is suggested when a value nested in it selects', () => {
  const nested = runOf([
    call('a', 'update_cart', { args: { changes: [{ product_id: 'p-12', quantity: 1 }] } }),
  ]);
  expect(suggestTools(nested, [])[0].selecting.get('changes')).toBe(true);
});

test('what a policy leaves out stays as the trace stated it, but not as another policy did', () => {
  const stated = { session_keys: ['user'], changing_tools: ['pay'], designating_arguments: { pay: ['to'] } };
  const once = withPolicy(runOf([], { boundary: stated }), policy('first'));
  expect(once.boundary).toMatchObject(stated);
  expect(withPolicy(once, policy('first'))).toEqual(once);
  const replaced = withPolicy(runOf([], { boundary: stated }), policy('first', { session_keys: [] }));
  expect(replaced.boundary.session_keys).toEqual([]);
  expect(
    withPolicy(withPolicy(run, policy('first', stated)), policy('second')).boundary.session_keys,
  ).toBeNull();
});
