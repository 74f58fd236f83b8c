import { expect, test } from 'vitest';
import { annotationSchema } from '@/lib/model/annotation';
import { overlapOf } from './agreement';
import { correctionOf } from './corrected';
import { methodsSentence } from './methods';
import { sampleQueueName } from './sample';

const judge = {
  labels: 'judge:native',
  items: (['yes', 'yes', 'no', 'no', 'no'] as const).map((value, at) => ({
    run_id: `run ${at}`,
    question: 'loss' as const,
    handoff: null,
    value,
  })),
};

const label = (run: number, value: string, changes = {}) =>
  annotationSchema.parse({
    hoplens_label: 1,
    run_id: `run ${run}`,
    question: 'loss',
    value,
    reviewer: 'first',
    time: '2026-01-02T00:00:00Z',
    queue: sampleQueueName(judge.labels),
    blind: true,
    ...changes,
  });

const reviews = [
  label(0, 'no', { time: '2026-01-01T00:00:00Z' }),
  label(0, 'yes'),
  label(0, 'no', { reviewer: 'second', time: '2026-01-03T00:00:00Z' }),
  label(1, 'no', { blind: false }),
  label(2, 'no'),
  label(3, 'yes', { queue: 'disputed' }),
  label(4, 'yes', { queue: sampleQueueName('judge:other') }),
  label(4, 'yes', { question: 'action' }),
  label(99, 'yes'),
];

const CHOICE = { labels: judge.labels, question: 'loss' as const };
const judged = judge.items.map((item) => ({ ...item, task: item.run_id }));
const answersBy = (reviewer: string, values: string[], blind = true) =>
  values.map((value, run) => label(run, value, { reviewer, blind }));
const ANN = ['yes', 'no', 'no', 'no', 'no'];

test('the methods sentence has the figures, and owns up to simulated data', async () => {
  const correction = await correctionOf(CHOICE, judged, answersBy('Ann', ANN));
  const sentence = methodsSentence(correction, { simulated: false });
  expect(sentence).toMatch(
    /^The judge \(native\) found a lost boundary in 2 of the 5 runs that it rated \(40.0%\); 1 reviewer labelled/,
  );
  expect(sentence).toContain(
    '1/2 that the judge flagged and 0/3 that it passed, for a corrected rate of 20.0% (95%',
  );
  expect(sentence).toMatch(/stratum weights\. All were labelled blind to the judge’s verdicts\.$/);
  expect(methodsSentence(correction, { simulated: true })).toContain('simulated data');
});

test('a stratum short of labels, or no item at all, gives no estimate and no sentence', async () => {
  const short = await correctionOf(CHOICE, judged, answersBy('Ann', ANN.slice(0, 4)));
  expect(short).toMatchObject({ rate: null, needed: 1 });
  expect(methodsSentence(short, { simulated: false })).toBeNull();
  expect(await correctionOf(CHOICE, [], [])).toMatchObject({ rate: null, needed: 0 });
});

test('the majority of reviewers counts, and a tie is a half', async () => {
  const two = [...answersBy('Ann', ANN), ...answersBy('Bob', ['yes', 'yes'], false)];
  const tied = await correctionOf(CHOICE, judged, two);
  expect(tied).toMatchObject({ rate: { value: 0.3 }, reviewers: 2, blind: 3, contested: 1 });
  expect(methodsSentence(tied, { simulated: false })).toMatch(
    /1\.5\/2 that .* 3 of the 5 are .* differed on 1/,
  );
  const three = [...two, ...answersBy('Cy', ['no', 'yes'])];
  expect((await correctionOf(CHOICE, judged, three)).rate?.value).toBe(0.4);
});

test('a reviewer and their own pseudonym are one', async () => {
  const own = answersBy('Ann', ANN);
  expect(await correctionOf(CHOICE, judged, [...own, ...answersBy('Anonymous 1', ANN)])).toEqual(
    await correctionOf(CHOICE, judged, own),
  );
});

test('runs of one task widen the interval, and the sentence says so', async () => {
  const runs = Array.from({ length: 200 }, (_, run) => label(run, run < 100 ? 'yes' : 'no'));
  const inTasks = (size: number) =>
    correctionOf(
      CHOICE,
      runs.map((run, at) => ({ ...run, task: `${Math.floor(at / size)}` })),
      runs,
    );
  expect((await inTasks(1)).rate).toMatchObject({ effect: 1, low: expect.closeTo(0.428, 2) });
  // Four tasks of copies are four trials, for which Wilson's interval is 15% to 85%.
  const four = await inTasks(50);
  expect(four.rate).toMatchObject({
    effect: 50,
    low: expect.closeTo(0.15, 2),
    high: expect.closeTo(0.85, 2),
  });
  expect(methodsSentence(four, { simulated: false })).toContain('clustering in 4 tasks (design effect 50.0)');
});

test('agreement pairs the items that both rated, and counts how they were chosen', async () => {
  const items = [label(0, 'yes'), label(1, 'no'), label(3, 'yes'), label(99, 'yes')];
  expect(await overlapOf(judge, { labels: 'reviewer:first', items }, reviews)).toEqual({
    pairs: [
      ['yes', 'yes'],
      ['yes', 'no'],
      ['no', 'yes'],
    ],
    stratified: 2,
    picked: 1,
    unrecorded: 0,
    notBlind: 1,
  });
  expect(await overlapOf(judge, { labels: 'reviewer:Anonymous 1', items }, reviews)).toMatchObject({
    unrecorded: 3,
  });
});
