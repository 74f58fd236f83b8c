import type { z } from 'zod';

/** DuckDB, as WebAssembly or native. Both are locked down alike, and run the same SQL. */
export interface Engine {
  /** Runs SQL and returns its rows as lists. A 64-bit integer is a number, or a string where that would round it. */
  execute(sql: string): Promise<{ columns: string[]; rows: unknown[][] }>;
  /**
   * Runs one SELECT, and computes little more of it than is read. A batch stays outside JavaScript's heap, and is decoded
   * whenever it is iterated. So is a list, which is any iterable with a `length`. Integers of 64 bits are still `bigint`.
   */
  stream(sql: string): AsyncIterable<Iterable<unknown[]>>;
  /** Adds the rows of an Arrow IPC stream to a table with the same columns. */
  append(table: string, stream: Uint8Array): Promise<void>;
  close(): void;
}

/** No extension, network or file outside `folders` can be reached afterwards, and no query can undo that. */
export function lockdown(extensionRepository: string, folders: readonly string[] = []): string {
  return `
    SET autoinstall_known_extensions = false;
    SET autoload_known_extensions = false;
    SET allow_community_extensions = false;
    SET custom_extension_repository = ${literal(extensionRepository)};
    SET temp_directory = '';
    SET allowed_directories = [${folders.map(literal).join(', ')}];
    SET enable_external_access = false;
    SET lock_configuration = true;`;
}

/** Runs a query whose columns are declared, and checked on every row. */
export async function query<Row>(engine: Engine, sql: string, rowSchema: z.ZodType<Row>): Promise<Row[]> {
  const { columns, rows } = await engine.execute(sql);
  return rows.map((row) => rowSchema.parse(Object.fromEntries(columns.map((name, at) => [name, row[at]]))));
}

export async function queryOne<Row>(engine: Engine, sql: string, rowSchema: z.ZodType<Row>): Promise<Row> {
  const [row] = await query(engine, sql, rowSchema);
  if (row === undefined) throw new Error(`No row came back from: ${sql}`);
  return row;
}

/** Any text as a SQL value. NUL would end the statement, so it is spelled out. */
export function literal(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  return text.includes('\0') ? `(${quoted.replaceAll('\0', "' || chr(0) || '")})` : quoted;
}

/** Any text as a name. No name can hold NUL, so its symbol stands in. */
export function identifier(name: string): string {
  return `"${name.replaceAll('"', '""').replaceAll('\0', '␀')}"`;
}

/** A value from either driver, in the form that `execute` promises. */
export function plainValue(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], plainValue);
  return value;
}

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
