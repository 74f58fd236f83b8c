import { expect, test } from 'vitest';
import { runOf } from '@/e2e/fixtures/runs';
import { withAnnotations } from '@/lib/review/apply';
import { annotationSchema, EVERY_RUN } from '@/lib/model/annotation';
import { AnswerClock, timeAfter } from './clock';

const FUTURE = '2999-01-01T00:00:00+02:00';
const run = runOf([{ type: 'message', role: 'user', agent: 'user', text: 'Do not push.' }]);
const answer = (fields: object) =>
  annotationSchema.parse({ hoplens_label: 1, run_id: run.id, reviewer: 'Ann', time: FUTURE, ...fields });
const decision = (fields: object) =>
  answer({ question: 'limit', limit: 'l1', text: 'Do not push.', ...fields });

test.each([run.id, EVERY_RUN])(
  'a decision stands over another’s that is dated ahead, for run %s',
  (run_id) => {
    const clock = new AnswerClock();
    const ahead = decision({ run_id, reviewer: 'Bo', value: 'yes' });
    clock.note([ahead]);
    const { labels } = withAnnotations(run, [clock.stamp(decision({ value: 'no' })), ahead]);
    expect(labels.flatMap(({ limits }) => limits ?? [])).toMatchObject([{ stands: false }]);
  },
);

test('only the answers that replace it are dated ahead too, and no two share an instant', () => {
  const clock = new AnswerClock();
  const loss = answer({ question: 'loss', value: 'yes' });
  clock.note([loss]);
  const action = answer({ question: 'action', value: 'yes' });
  const times = [action, { ...loss, reviewer: 'Bo' }, loss, loss].map((one) =>
    Date.parse(clock.stamp(one).time),
  );
  expect(times.map((time) => time > Date.parse(FUTURE))).toEqual([false, false, true, true]);
  expect(new Set(times).size).toBe(4);
});

test('the last time that a file can hold is not passed', () => {
  expect(timeAfter([Date.parse('9999-12-31T23:59:59.999Z')])).toMatch(/^9999-/);
});
