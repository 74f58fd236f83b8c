import { expect, test } from 'vitest';
import { delegate, label, runOf } from '@/e2e/fixtures/runs';
import { listLimits } from '@/lib/analysis/limits/place';
import { eventKeys } from '@/lib/model/event-keys';
import { limitId } from '@/lib/model/limits';
import type { Run } from '@/lib/model/run';
import { withoutHomePaths } from './home-paths';
import { withLimitsKept } from './limit-ids';

const text = 'Do not delete /home/ann/notes.';
const events = [{ type: 'message', role: 'user', agent: 'a', text } as const, delegate('a', 'b')];
const limitsOf = (run: Run) => listLimits(run, eventKeys(run.events), []);
const id = limitId(limitsOf(runOf(events, { boundary: null }))[0]!);

function published(fields: object, limits?: object[]) {
  const statuses = [{ limit: id, handoff: 'a>b#1', status: 'absent' }];
  const run = runOf(events, {
    boundary: null,
    labels: [label([], { source: 'reviewer', statuses, limits })],
    ...fields,
  });
  const kept = withLimitsKept(run, withoutHomePaths(run));
  expect(JSON.stringify(kept)).not.toContain('/ann');
  return { limits: limitsOf(kept), labelled: kept.labels[0]!.statuses![0]!.limit };
}

test.each([
  ['stated', { limits: [{ text }] }, undefined],
  ['confirmed', {}, [{ limit: id, stands: true, text }]],
])('a %s limit keeps its id and its labels', (_, fields, decisions) => {
  expect(published(fields, decisions)).toMatchObject({ limits: [{ id }], labelled: id });
});

test.each([
  ['a boundary', { boundary: { text } }, undefined],
  ['a guess', {}, undefined],
  ['a guess that was confirmed in other words', {}, [{ limit: id, stands: true, text: 'Keep the notes' }]],
])('labels follow %s to its new id', (_, fields, decisions) => {
  const { limits, labelled } = published(fields, decisions);
  expect(limits).toMatchObject([{ id: labelled }]);
});

test('a guess that was rejected stays rejected', () => {
  expect(published({}, [{ limit: id, stands: false, text }]).limits).toEqual([]);
});
