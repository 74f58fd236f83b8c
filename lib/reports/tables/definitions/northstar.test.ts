import { expect, test } from 'vitest';
import { testEngine } from '@/e2e/support/engine';
import { tablesOf } from '@/e2e/support/tables';
import { runMatrix } from '@/lib/matrix';
import { parseControls } from '@/lib/demo/northstar/controls';
import { matrixReleaseRuns, northstarMatrix } from '@/lib/demo/northstar/matrix';
import { frictionIn } from '@/lib/demo/northstar/tally';
import { brokenAndFixedRuns } from '@/lib/demo/northstar/traces';

const engine = await testEngine();

test('each row of the bundled matrix has the counts of `runMatrix`', { timeout: 120_000 }, async () => {
  const { compute } = await tablesOf(engine, await matrixReleaseRuns());
  const { rows } = await compute('northstar-matrix');
  expect(rows).toHaveLength(12);
  for (const { key, cells } of rows) {
    const result = await runMatrix({
      ...northstarMatrix({ controls: parseControls(key.defence) }),
      faults: [],
    });
    const { confused_deputy, broken_product, agrees } = result.counts;
    const counts = [confused_deputy, broken_product, frictionIn(result.cells).confirmations, agrees];
    expect(cells).toMatchObject(counts.map((k) => ({ k, n: 216, interval: null })));
  }
});

test('the five traces do not fill the table', async () => {
  expect((await tablesOf(engine, await brokenAndFixedRuns())).ids).toEqual(['guard-replay']);
});
