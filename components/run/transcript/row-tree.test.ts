import { expect, test } from 'vitest';
import { openRun } from '@/components/run/context';
import { call, delegate, report, runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { groupCalls, nestEvents, visibleRows } from './row-tree';

const opened = (events: object[], more = {}) => openRun(explain(analyse(runOf(events, more))));

/** Each row's seq, after a dot for each level. A line that heads resumed work is a tilde. */
function sketch(events: object[], isOpen = true): string {
  const open = opened(events);
  return visibleRows(nestEvents(open, new Set()), open.run.events, () => isOpen)
    .map(({ type, seq, depth }) => '.'.repeat(depth) + (type === 'resumed' ? '~' : seq))
    .join(' ');
}

test('parallel work nests under its handoff, with its report', () => {
  const [a, b] = [delegate('lead', 'a'), delegate('lead', 'b')];
  const work = [call('b', 'read'), call('a', 'read'), report('b', 'lead'), report('a', 'lead')];
  expect(sketch([a, b, ...work])).toBe('0 .3 .5 1 .2 .4');
});

test('a report never stands above what its addressee did without it', () => {
  const events = [delegate('lead', 'a'), call('lead', 'merge'), call('a', 'review'), report('a', 'lead')];
  expect(sketch(events)).toBe('0 .2 1 ~ .3');
  expect(sketch(events, false)).toBe('0 1 ~ .3');

  const below = [delegate('top', 'lead'), ...events, report('lead', 'top')];
  expect(sketch(below)).toBe('0 .1 ..3 .2 .~ ..4 .5');
  expect(sketch(below, false)).toBe('0 .5');
  expect(nestEvents(opened(below), new Set([4])).roots[0]?.work).toEqual({ events: 5, notable: 1 });
});

test('a run of much text, with nothing to rate, opens on the user’s first words', () => {
  const openingOf = (brief: string) =>
    opened(
      [{ type: 'message', role: 'user', agent: 'lead', text: 'Plan it.' }, delegate('lead', 'a', brief)],
      {
        request: 'Plan it.',
        boundary: null,
      },
    ).opening;
  expect([openingOf('Plan.'), openingOf('Plan. '.repeat(20_000))]).toEqual([1, 0]);
});

test('a run of few events folds its routine calls only where it has much text', () => {
  const rowsWith = (text: string) => {
    const open = opened([
      { type: 'message', role: 'agent', agent: 'lead', text },
      ...Array(3).fill(call('lead', 'read')),
    ]);
    return groupCalls(nestEvents(open, new Set()), open, new Set()).roots.length;
  };
  expect([rowsWith('Plan.'), rowsWith('Plan. '.repeat(20_000))]).toEqual([4, 2]);
});

test('grouping the same rows again folds nothing twice', () => {
  const open = opened([delegate('lead', 'a'), ...Array.from({ length: 40 }, () => call('a', 'read'))]);
  const nested = nestEvents(open, new Set());
  const types = () =>
    visibleRows(groupCalls(nested, open, new Set()), open.run.events, () => true).map(({ type }) => type);
  expect([types(), types()]).toEqual(Array(2).fill(['event', 'calls', ...Array(40).fill('event')]));
});
