import { expect, test } from 'vitest';
import * as z from 'zod';
import { testEngine } from '@/e2e/support/engine';
import { queryPaged } from '@/lib/sql/engine/engine';

const engine = await testEngine();

test.each([0, 1, 4000, 8001, 130_000])('all of %i rows come back, in the order asked for', async (length) => {
  const rows = await queryPaged(
    engine,
    `SELECT range AS n FROM range(${length}) ORDER BY n DESC`,
    z.object({ n: z.number() }),
  );
  expect(rows.map(({ n }) => n).join()).toBe(Array.from({ length }, (_, at) => length - 1 - at).join());
});
