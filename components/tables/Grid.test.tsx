import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { ReleaseContext } from '@/components/data/release';
import { trial } from '@/e2e/fixtures/runs';
import { testEngine } from '@/e2e/support/engine';
import { tableOf } from '@/e2e/support/tables';
import { Grid } from './Grid';

const engine = await testEngine();

test('only a column with a caveat is marked, and its tooltip spells out what could not be seen', async () => {
  const table = await tableOf(engine, [trial('a', 'none', true), trial('a', 'chain', false)], 'defences');
  const [first] = table.columns;
  const columns = [{ ...first, measure: { ...first.measure, caveat: 'low\u202e by design.' } }, first];
  const all = { start: 0, end: 99 };
  const html = renderToStaticMarkup(
    <QueryClientProvider client={new QueryClient()}>
      <ReleaseContext value={{ version: 'test' }}>
        <Grid table={{ ...table, columns }} rows={all} columns={all} />
      </ReleaseContext>
    </QueryClientProvider>,
  );
  expect(html.match(/<sup.*?<\/sup>/g)).toEqual(['<sup title="low‹U+202E› by design.">†</sup>']);
});
