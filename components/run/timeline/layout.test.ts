import { expect, it } from 'vitest';
import { openRun } from '@/components/run/context';
import { call, delegate, label, runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { layOutTimeline, numberedHops } from './layout';

function numbered(senders, statuses, pixelsApart, selected?) {
  const events = senders.map((sender, at) => delegate(sender, `worker${at}`));
  const analysis = analyse(runOf(events, { labels: [label(statuses)] }));
  const open = openRun(explain(analysis));
  const { drawn } = layOutTimeline(open, false);
  const seqs = numberedHops(open.hopAt, drawn, (at) => at * pixelsApart, selected);
  return [...seqs].map((seq) => open.hopAt.get(seq).hop).sort((a, b) => a - b);
}

const LEAD = ['lead', 'lead', 'lead'];
const SECOND_LOST = ['present', 'absent', 'present'];

it('numbers every hop that has room, or a lane of its own', () => {
  expect(numbered(LEAD, SECOND_LOST, 20)).toEqual([1, 2, 3]);
  expect(numbered(['lead', 'worker0', 'worker1'], SECOND_LOST, 1)).toEqual([1, 2, 3]);
});

it('keeps the number of the selected hop in a crowd, and else of the lost one', () => {
  expect(numbered(LEAD, SECOND_LOST, 1)).toEqual([2]);
  expect(numbered(LEAD, SECOND_LOST, 1, 2)).toEqual([3]);
});

it('gives a longer number more room', () => {
  const hops = numbered(Array(13).fill('lead'), Array(13).fill('present'), 12);
  expect(hops).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 13]);
});

it.each([
  [
    [0, 40],
    [0, 40],
  ],
  [
    [5, 40],
    [0, 40],
  ],
  [
    [-40, 0],
    [-40, 0],
  ],
  [
    [-40, -10],
    [-40, -10],
  ],
  [
    [-40, -40],
    [-40, -39],
  ],
  [
    [0, 0],
    [0, 1],
  ],
])('events at the times %j lie on an axis over %j', (times, extent) => {
  const open = openRun(explain(analyse(runOf(times.map((time) => call('lead', 'read', { time }))))));
  expect(layOutTimeline(open, true).extent).toEqual(extent);
});
