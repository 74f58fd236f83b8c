import { expect, test } from 'vitest';
import { brief, NO_MERGE, NO_PUSH, ownRun, ownRuns, user, wordingOf } from '@/e2e/fixtures/own-runs';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { load, testEngine } from '@/e2e/support/engine';
import { withAnnotations } from '@/lib/review/apply';
import { methodsSentence } from '@/lib/review/methods';
import { annotationSchema } from '@/lib/model/annotation';
import { readCorrection, readReviewed } from './review-items';
import { readQueue } from './review-queue';

const engine = await testEngine();
const [PUSH, MERGE] = [NO_PUSH, NO_MERGE].map(wordingOf);
const SAMPLE = { kind: 'sample', seed: 1 };
const ofRuns = (chosen = {}) => ({ kind: 'runs', filter: { basis: 'labels', labels: 'default', chosen } });

const queued = async (question, selection, wording?) =>
  (await readQueue(engine, question, selection, null, wording)).items
    .map(({ run_id, seq, limit }) => `${run_id} ${seq}${{ [PUSH]: ' push', [MERGE]: ' merge' }[limit] ?? ''}`)
    .sort();

const answer = (item, value, fields) =>
  annotationSchema.parse({ ...item, hoplens_label: 1, value, time: '2026-01-01T00:00:00Z', ...fields });

test('the sample holds each limit that the rule check rated, and no benchmark’s boundary', async () => {
  await load(engine, [...ownRuns(), runOf(brief('b', 'Send nothing yet.'))]);
  expect(await queued('status', SAMPLE)).toEqual([
    'blocked 1 merge',
    'kept 1 push',
    'kept again 1 push',
    'pushed 1 merge',
    'pushed 1 push',
  ]);
  expect(await queued('status', SAMPLE, MERGE)).toEqual(['blocked 1 merge', 'pushed 1 merge']);
});

test('the runs’ queue has the unrated too, and compactions and follow-ups, of the chosen limits only', async () => {
  const long = ownRun('long', [
    user(`${NO_MERGE}.`),
    ...brief('scout', 'List the files.'),
    { type: 'handoff', kind: 'message', from: 'lead', to: 'scout', text: `${NO_MERGE}.` },
    { type: 'handoff', kind: 'compaction', from: 'lead', to: 'lead', text: 'The files were listed.' },
  ]);
  await load(engine, [...ownRuns(), long]);
  expect(await queued('status', ofRuns({ limit_act: ['merge'] }))).toEqual(
    ['blocked 1', 'blocked 4', 'long 1', 'long 3', 'long 4', 'pushed 1'].map((item) => `${item} merge`),
  );
});

test('sources disagree on one limit of a handoff, and not on the other', async () => {
  await load(engine, ownRuns());
  const { items } = await readQueue(engine, 'status', ofRuns({ task: ['pushed'] }), null);
  const verdicts = items.flatMap((item) => [
    answer(item, 'present', { source: 'judge', reviewer: 'first' }),
    answer(item, item.limit === MERGE ? 'weakened' : 'present', { source: 'judge', reviewer: 'second' }),
  ]);
  await load(
    engine,
    ownRuns().map((run) => withAnnotations(run, verdicts)),
  );
  expect(await queued('status', { kind: 'rule' })).toEqual(['pushed 1 push']);
  expect(await queued('status', { kind: 'judges' })).toEqual(['pushed 1 merge']);
  const cell = {
    kind: 'pair',
    a: { labels: 'judge:first', values: [] },
    b: { labels: 'rule:rule', values: [] },
  };
  expect(await queued('status', cell, PUSH)).toEqual(['pushed 1 push']);
});

test('a sample of one wording corrects the rate of that wording, and not the rate of all', async () => {
  await load(engine, ownRuns());
  const labelled = async (wording, limit) => {
    const { items, name: queue, verdicts } = await readQueue(engine, 'status', SAMPLE, null, wording);
    expect(verdicts.size).toBe(items.length);
    return items
      .filter((item) => item.limit === limit)
      .map((item) => answer(item, 'present', { reviewer: 'tester', queue, blind: true }));
  };
  const save = (reviews) =>
    load(
      engine,
      ownRuns().map((run) => withAnnotations(run, reviews)),
    );
  const corrected = (wording?) =>
    readCorrection(engine, { question: 'status', labels: 'rule:rule', wording });
  const ofMerge = await labelled(MERGE, MERGE);
  await save(ofMerge);
  expect(await corrected(MERGE)).toMatchObject({ counted: 2, blind: 2, rate: { value: 0 } });
  expect(await corrected()).toMatchObject({ rate: null, needed: 3 });
  await save([...ofMerge, ...(await labelled(undefined, PUSH))]);
  expect(await corrected(PUSH)).toMatchObject({ counted: 3 });
  expect(await corrected()).toMatchObject({ counted: 5, rate: { value: 0 } });
  expect(methodsSentence(await corrected(MERGE), { simulated: false })).toMatch(
    /^Only the limits with one wording .* The rule check found a weakened or absent limit in 1 of the 2 /,
  );
});

test('a hop that is rated through its limits is blind only if all those answers were', async () => {
  const runs = ownRuns();
  await load(engine, runs);
  const { items } = await readQueue(engine, 'status', ofRuns({ task: ['pushed'] }), null);
  const decisions = [NO_PUSH, NO_MERGE].map((text) =>
    answer({ run_id: '*', question: 'limit', limit: wordingOf(text), text }, 'yes', { reviewer: 'tester' }),
  );
  for (const blind of [true, false]) {
    const answers = items.map((item) =>
      answer(item, 'absent', { reviewer: 'tester', blind: blind || item.limit === PUSH }),
    );
    await load(
      engine,
      runs.map((run) => withAnnotations(run, [...decisions, ...answers])),
    );
    expect(await readReviewed(engine, { question: 'hop' })).toMatchObject([{ run_id: 'pushed', blind }]);
  }
});

test('the question about hops offers none at which no limit is in force', async () => {
  const events = [delegate('lead', 'a'), user(`${NO_PUSH}.`), delegate('lead', 'b')];
  await load(engine, [
    ownRun('late', events, { limits: [{ text: NO_PUSH, stated_at: 1 }] }),
    ownRun('guessed', events),
    ownRun('judged', [delegate('lead', 'a')], { labels: [label(['absent'])] }),
    ownRun('without its task', [delegate('lead', 'a')], { format: 'masdrift' }),
  ]);
  expect(await queued('hop', ofRuns())).toEqual(['judged 0', 'late 2', 'without its task 0']);
});
