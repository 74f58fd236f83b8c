import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { openRun, RunContext } from '@/components/run/context';
import { call, delegate, report, runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { outlineOf } from './entries';
import { OutlineRow } from './OutlineRow';

/** The second line of each hop's row. Each hop takes 100 tokens. */
function captions(receivers: string[]) {
  const tokens = { input: 90, output: 10 };
  const events = receivers.flatMap((to) => [
    delegate('lead', to, 'Go.'),
    call(to, 'read', { tokens }),
    report(to, 'lead'),
  ]);
  const open = openRun(explain(analyse(runOf(events))));
  return outlineOf(open)
    .roots.slice(1)
    .map((entry) => {
      const html = renderToStaticMarkup(
        <RunContext value={open}>
          <OutlineRow entry={entry} />
        </RunContext>,
      );
      return /([^>]*)<\/span><\/a>$/.exec(html)?.[1];
    });
}

test('an agent’s tokens are given once, with the number of hops that they are the sum of', () => {
  expect(captions(['a', 'b', 'a', 'a'])).toEqual([
    expect.stringMatching(/^In 3 hops: (at least )?300 tokens · Go\.$/),
    expect.stringMatching(/^(at least )?100 tokens · Go\.$/),
    'Go.',
    'Go.',
  ]);
});

test('a hop is marked unknown only in a run that has a limit', () => {
  const html = (fields = {}) => {
    const open = openRun(explain(analyse(runOf([delegate('lead', 'a', null)], fields))));
    return renderToStaticMarkup(
      <RunContext value={open}>
        <OutlineRow entry={outlineOf(open).roots[1]!} />
      </RunContext>,
    );
  };
  expect(html()).toContain('aria-label="unknown"');
  expect(html({ boundary: null })).not.toContain('aria-label="unknown"');
});
