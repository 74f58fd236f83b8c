import { expect, it } from 'vitest';
import { openRun } from '@/components/run/context';
import { call, delegate, label, report, runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { placeExposures } from './exposures';
import { layOutTimeline } from './layout';

const round = [delegate('lead', 'worker'), call('worker', 'read'), report('worker', 'lead')];
const reads = (agent: string) => Array.from({ length: 12 }, () => call(agent, 'read'));

function place(rest, width = 600) {
  const analysis = analyse(runOf([...round, ...rest], { labels: [label(['absent', 'present'])] }));
  const open = openRun(explain(analysis));
  const layout = layOutTimeline(open, false);
  return placeExposures(open.exposures, layout, (at) => (at / layout.extent[1]) * width, [0, width]);
}

it('sets a caption beside its span where the lane is clear', () => {
  const { spans, captions, crowded } = place(reads('lead'));
  expect(crowded).toEqual([]);
  expect(captions[0].from).toBeGreaterThan(spans[0].to);
});

it.each([
  ['the edge', reads('lead'), 120],
  ['later calls', [delegate('lead', 'worker'), ...reads('worker')], 600],
  ['an arrow that crosses the lane', [delegate('lead', 'other'), ...reads('other')], 600],
])('never sets one over %s', (_, rest, width) =>
  expect(place(rest, width)).toMatchObject({ captions: [], crowded: [{ opening: { hop: 1 } }] }),
);
