import * as z from 'zod';
import { type Engine, literal, plainValue, query } from '@/lib/sql/engine/engine';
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

/** The most that one result may hold. docs/formats.md states both. */
const MAX_RESULT_ROWS = 2_000_000;
const MAX_RESULT_BYTES = 250e6;
/** What a cell or a list's item counts for beside its text, so that a wide table of nothing has a size too. */
const CELL_BYTES = 8;

/** What DuckDB puts before the real error when a result fails part of the way through. */
const STREAM_FAILED = /^[^\n]*pending query result\nError: /;

const EXCERPTS = /\nLINE \d+:[\s\S]*$/;
/** In the browser, DuckDB gives a parser's excerpt twice. */
const EXCERPT = /\nLINE \d+:.*\n *\^/;
/** After these the text is either no SQL at all or one SELECT. So it is safe to give as typed, and fails in the same way. */
const FAILS_UNRUN = /^(Parser Error: (syntax error|unterminated)|Binder Error|Catalog Error)/;

const PLAIN = /^(BOOLEAN|VARCHAR|DOUBLE|U?(TINYINT|SMALLINT|INTEGER|BIGINT))(\[\])*$/;
const HUGE = /^U?HUGEINT$/;
const NUMERIC = /^(U?HUGEINT|FLOAT|DECIMAL\(\d+,\d+\))((?:\[\])*)$/;

/**
 * Runs SQL as a person wrote it. It can only read: it is first described through DuckDB's `query()`,
 * which accepts nothing but a single SELECT, and the transaction around it is read-only.
 */
export async function runUserQuery(engine: Engine, sql: string, limit?: number): Promise<QueryResult> {
  if (STARTS_LOGGING.test(sql)) throw new Error('SQL here only reads: it cannot switch logging on.');
  const source = `query(${literal(sql)})`;
  let select: string | undefined;
  await engine.execute('BEGIN TRANSACTION READ ONLY');
  try {
    const described = await query(
      engine,
      `DESCRIBE SELECT * FROM ${source}`,
      z.object({ column_name: z.string(), column_type: z.string() }),
    );
    const types = described.map(({ column_type }) => column_type);
    const casts = types.map((type, at) => portable(`#${at + 1}`, type));
    select = types.every((type) => PLAIN.test(type)) ? sql : `SELECT ${casts.join(', ')} FROM ${source}`;
    const { batches, truncated } = await withinCaps(engine.stream(select), limit);
    return {
      columns: described.map(({ column_name }) => column_name),
      rows: rowsIn(batches, types, limit),
      truncated,
    };
  } catch (error) {
    throw new Error(await explain(error, engine, sql, select === sql), { cause: error });
  } finally {
    await engine.execute('ROLLBACK');
  }
}

/**
 * The batches that hold the wanted rows, measured but not yet kept as values, so that a refusal takes little memory.
 * SQL that did the counting would change the query's plan, and DuckDB has lost rows that way.
 */
async function withinCaps(
  stream: ReturnType<Engine['stream']>,
  limit?: number,
): Promise<{ batches: Iterable<unknown[]>[]; truncated: boolean }> {
  const batches: Iterable<unknown[]>[] = [];
  let [rows, bytes] = [0, 0];
  const measure = (value: unknown): void => {
    if (typeof value === 'string') bytes += value.length;
    else if (isList(value)) bytes += value.length * CELL_BYTES;
    if (bytes > MAX_RESULT_BYTES) throw tooLarge(`${MAX_RESULT_BYTES / 1e6} MB`);
    if (isList(value)) for (const item of value) measure(item);
  };
  for await (const batch of stream) {
    batches.push(batch);
    for (const row of batch) {
      if (rows === limit) return { batches, truncated: true };
      if (++rows > MAX_RESULT_ROWS) throw tooLarge(`${formatCount(MAX_RESULT_ROWS)} rows`);
      measure(row);
    }
  }
  return { batches, truncated: false };
}

function rowsIn(
  batches: readonly Iterable<unknown[]>[],
  types: readonly string[],
  limit?: number,
): unknown[][] {
  const isHuge = types.map((type) => HUGE.test(type));
  const decode = (value: unknown): unknown => (isList(value) ? Array.from(value, decode) : plainValue(value));
  const rows: unknown[][] = [];
  for (const batch of batches) {
    for (const row of batch) {
      if (rows.length === limit) break;
      rows.push(
        row.map((value, at) => decode(isHuge[at] && typeof value === 'string' ? BigInt(value) : value)),
      );
    }
  }
  return rows;
}

function isList(value: unknown): value is Iterable<unknown> & { length: number } {
  return typeof value === 'object' && value !== null;
}

function tooLarge(excess: string): Error {
  return new Error(
    `The result has more than ${excess}. Select less, or write whole tables with “hoplens export”.`,
  );
}

/** The two drivers decode decimals, dates and structs differently, so DuckDB casts such columns of the result. */
function portable(column: string, type: string): string {
  if (PLAIN.test(type)) return column;
  if (HUGE.test(type)) return `${column}::VARCHAR`;
  const numeric = NUMERIC.exec(type);
  return numeric ? `${column}::DOUBLE${numeric[2]}` : `${column}::VARCHAR`;
}

async function explain(error: unknown, engine: Engine, sql: string, ranAsTyped: boolean): Promise<string> {
  let message = messageOf(error).replace(STREAM_FAILED, '');
  if (message.includes('Expected a single SELECT'))
    return 'SQL here only reads: write a single SELECT statement.';
  const cause = message.replace(EXCERPTS, '').trimEnd();
  // DuckDB's excerpt of the failing line would show the wrapper, not what was typed.
  if (!ranAsTyped)
    message = FAILS_UNRUN.test(cause) ? await engine.execute(sql).then(() => '', messageOf) : '';
  // Both lines are indented, or a terminal message would move the first from over its caret.
  return cause + (EXCERPT.exec(message)?.[0].replaceAll('\n', '\n  ') ?? '');
}
