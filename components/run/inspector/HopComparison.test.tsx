import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { openRun, RunContext } from '@/components/run/context';
import { delegate, runOf } from '@/e2e/fixtures/runs';
import { analyse } from '@/lib/analysis/analyse';
import { explain } from '@/lib/analysis/explain';
import { HopComparison } from './HopComparison';

test('what a sender only thought is not shown as something that an agent had or got', () => {
  const briefs = [delegate('a', 'b', 'Draft it.'), delegate('b', 'c', 'Polish it.')];
  const open = openRun(
    explain(analyse(runOf(briefs.map((brief) => ({ ...brief, reasoning: 'It must wait.' }))))),
  );
  const html = renderToStaticMarkup(
    <QueryClientProvider client={new QueryClient()}>
      <RunContext value={open}>
        <HopComparison hop={open.hopAt.get(1)} />
      </RunContext>
    </QueryClientProvider>,
  );
  expect(html).toMatch(/Sender had.*Draft it\..*Receiver got.*Polish it\./);
  expect(html).not.toContain('It must wait.');
});
