import type { z } from 'zod';
import { type Engine, query } from '@/lib/sql/engine/engine';

const PAGE_ROWS = 4000;

/** Like `query`, for a result that grows with the release: decoding it in one go would freeze the page. */
export async function queryPaged<Row>(
  engine: Engine,
  sql: string,
  rowSchema: z.ZodType<Row>,
): Promise<Row[]> {
  await engine.execute(`CREATE OR REPLACE TEMP TABLE paged AS ${sql}`);
  const rows: Row[] = [];
  for (let start = 0; rows.length === start; start += PAGE_ROWS) {
    const page = `SELECT * FROM paged WHERE rowid >= ${start} AND rowid < ${start + PAGE_ROWS} ORDER BY rowid`;
    rows.push(...(await query(engine, page, rowSchema)));
  }
  await engine.execute('DROP TABLE paged');
  return rows;
}
