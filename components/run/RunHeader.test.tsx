import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test, vi } from 'vitest';
import { runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { openRun, RunContext } from './context';
import { RunHeader } from './RunHeader';

vi.stubGlobal('window', { location: new URL('http://localhost/') });

test.each([
  [0.0001234, '0.000123'],
  [-0.0002, '-0.0002'],
  [2 / 3, '0.667'],
  [1234.5678, '1234.568'],
  [0, '0'],
])('the score %s is shown as %s', (match, shown) => {
  const run = runOf([], { dimensions: { epoch: '1' }, scores: { match } });
  const html = renderToStaticMarkup(
    <RunContext value={openRun(explain(analyse(run)))}>
      <RunHeader pager={null} />
    </RunContext>,
  );
  expect(/score match<\/dt><dd[^>]*>([^<]*)/.exec(html)?.[1]).toBe(shown);
});
