import * as z from 'zod';
import { type Engine, literal, query } from '@/lib/store/engine/engine';

export interface QueryResult {
  columns: string[];
  rows: unknown[][];
  /** Whether more rows exist than the limit let through. */
  truncated: boolean;
}

// It passes for a SELECT, and with a file that it may not open it makes every later query fail.
const STARTS_LOGGING = /\benable_logging"?\s*\(/i;

const PLAIN = /^(BOOLEAN|VARCHAR|DOUBLE|U?(TINYINT|SMALLINT|INTEGER|BIGINT))(\[\])*$/;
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
    const { rows } = await engine.execute(
      `SELECT ${values.join(', ')} FROM ${source} ${limit === undefined ? '' : `LIMIT ${limit + 1}`}`,
    );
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

/** The two drivers decode decimals, dates and structs differently, so DuckDB converts them itself. */
function portable(column: string, type: string): string {
  if (PLAIN.test(type)) return column;
  const numeric = NUMERIC.exec(type);
  return numeric ? `${column}::DOUBLE${numeric[2]}` : `${column}::VARCHAR`;
}

function explain(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  if (message.includes('Expected a single SELECT'))
    return 'SQL here only reads: write a single SELECT statement.';
  // DuckDB's excerpt of the failing line would show the wrapper, not what was typed.
  return message.replace(/\s*LINE \d+:[\s\S]*$/, '');
}
