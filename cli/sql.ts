import { type Command, Option } from 'commander';
import { passesFor } from '@/lib/sql/facts/passes-for';
import { TABLE_NAMES } from '@/lib/sql/facts/schema';
import { type QueryResult, runUserQuery } from '@/lib/sql/queries/user-query';
import { toCsv } from '@/lib/text/csv';
import { withTablesOf } from './engine';
import { Failure } from './failure';
import { strictOption } from './options';
import type { ReadOptions } from './read-paths';
import { print, printCsv, printJson, textTable } from './terminal';

/** The output is one string, and engines end near 2^29 characters. */
const LONGEST_OUTPUT = 400e6;

interface SqlOptions extends ReadOptions {
  query: string;
  json?: boolean;
  csv?: boolean;
}

export function addSql(program: Command): void {
  program
    .command('sql')
    .description('run a read-only query over the public tables')
    .argument('<PATH...>', 'traces to read')
    .requiredOption('-q, --query <SQL>', 'one SELECT statement')
    .option('--json', 'print an array of row objects')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .addOption(strictOption())
    .addHelpText(
      'after',
      `\nTables: ${TABLE_NAMES.join(', ')}.\nList a table's columns with -q "DESCRIBE runs".`,
    )
    .action(async (paths: string[], options: SqlOptions) => {
      const reading = { ...options, passes: passesFor(options.query) };
      const result = await withTablesOf(paths, reading, (engine) => runUserQuery(engine, options.query));
      await printResult(result, options);
    });
}

function printResult(result: QueryResult, { json, csv }: SqlOptions): Promise<void> {
  const { columns, rows } = result;
  if (csv) return printCsv(toCsv([columns, ...rows]));
  if (paddedSize(result, json) > LONGEST_OUTPUT)
    throw new Failure(
      `The result is too large to print as ${json ? 'JSON' : 'a table'}. Add --csv, or select less.`,
    );
  if (!json) return print(textTable(columns, rows));
  return printJson(rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]]))));
}

/** JSON repeats each column's name in every row, and a table pads every cell to the widest of its column. */
function paddedSize({ columns, rows }: QueryResult, json = false): number {
  return columns.reduce((size, name, at) => {
    const lengths = rows.map((row) => String(row[at]).length);
    const widest = lengths.reduce((most, length) => Math.max(most, length), name.length);
    const asJson = lengths.reduce((sum, length) => sum + length + name.length + '"":"",'.length, 0);
    return size + (json ? asJson : rows.length * (widest + 2));
  }, 0);
}
