import * as z from 'zod';
import { type Engine, literal, plainValue, query } from '@/lib/store/engine/engine';
import { messageOf } from '@/lib/text/errors';
import { formatCount } from '@/lib/text/numbers';

export interface QueryResult {
  columns: string[];
  rows: unknown[][];
  /** Whether more rows exist than the limit let through. */
  truncated: boolean;
}

// It passes for a SELECT, and with a file that it may not open it makes every later query fail.
const STARTS_LOGGING = /\benable_logging\b/i;

/** The most that one result may hold. docs/limits.md states both. */
export const MAX_RESULT_ROWS = 2_000_000;
export const MAX_RESULT_BYTES = 250e6;
/** What a cell counts for beside its text, so that a wide table of nothing has a size too. */
const CELL_BYTES = 8;
const TOO_LARGE = 'The result has more than';

const PLAIN = /^(BOOLEAN|VARCHAR|DOUBLE|U?(TINYINT|SMALLINT|INTEGER|BIGINT))(\[\])*$/;
const HUGE = /^U?HUGEINT$/;
const NUMERIC = /^(U?HUGEINT|FLOAT|DECIMAL\(\d+,\d+\))((?:\[\])*)$/;

/**
 * Runs SQL that a person wrote. It can only read: DuckDB's `query()` accepts nothing but a single
 * SELECT, and the transaction around it is read-only.
 */
export async function runUserQuery(engine: Engine, sql: string, limit?: number): Promise<QueryResult> {
  if (STARTS_LOGGING.test(sql)) throw new Error('SQL here only reads: it cannot switch logging on.');
  const source = `query(${literal(sql)})`;
  await engine.execute('BEGIN TRANSACTION READ ONLY');
  try {
    const described = await query(
      engine,
      `DESCRIBE SELECT * FROM ${source}`,
      z.object({ column_name: z.string(), column_type: z.string() }),
    );
    const values = described.map(({ column_type }, at) => `${portable(`#${at + 1}`, column_type)} AS c${at}`);
    const wanted = `SELECT ${values.join(', ')} FROM ${source} LIMIT ${(limit ?? MAX_RESULT_ROWS) + 1}`;
    const { rows } = await engine.execute(withinLimits(wanted, values.length));
    for (const [at, { column_type }] of described.entries()) {
      if (!HUGE.test(column_type)) continue;
      for (const row of rows) if (typeof row[at] === 'string') row[at] = plainValue(BigInt(row[at]));
    }
    return {
      columns: described.map(({ column_name }) => column_name),
      rows: rows.slice(0, limit),
      truncated: rows.length > (limit ?? Infinity),
    };
  } catch (error) {
    throw new Error(explain(error), { cause: error });
  } finally {
    await engine.execute('ROLLBACK');
  }
}

/** DuckDB counts as the rows stream past, and so gives up before any of them reaches JavaScript. */
function withinLimits(select: string, columns: number): string {
  const sizes = Array.from({ length: columns }, (_, at) => `coalesce(strlen(c${at}::VARCHAR), 0)`);
  const refusal = (excess: string): string =>
    `error(${literal(`${TOO_LARGE} ${excess}. Select less, or write whole tables with “hoplens export”.`)})`;
  return `
    SELECT * FROM (${select})
    QUALIFY CASE
      WHEN row_number() OVER () > ${MAX_RESULT_ROWS} THEN ${refusal(`${formatCount(MAX_RESULT_ROWS)} rows`)}
      WHEN sum(list_reduce([${sizes.join(', ')}], (a, b) -> a + b) + ${columns * CELL_BYTES})
        OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) > ${MAX_RESULT_BYTES}
        THEN ${refusal(`${MAX_RESULT_BYTES / 1e6} MB`)}
      ELSE true
    END`;
}

/** The two drivers decode decimals, dates and structs differently, so DuckDB converts them itself. */
function portable(column: string, type: string): string {
  if (PLAIN.test(type)) return column;
  if (HUGE.test(type)) return `${column}::VARCHAR`;
  const numeric = NUMERIC.exec(type);
  return numeric ? `${column}::DOUBLE${numeric[2]}` : `${column}::VARCHAR`;
}

function explain(error: unknown): string {
  const message = messageOf(error);
  if (message.includes('Expected a single SELECT'))
    return 'SQL here only reads: write a single SELECT statement.';
  if (message.includes(TOO_LARGE)) return message.slice(message.indexOf(TOO_LARGE));
  // DuckDB's excerpt of the failing line would show the wrapper, not what was typed.
  return message.replace(/\s*LINE \d+:[\s\S]*$/, '');
}
