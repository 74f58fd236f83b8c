import { type Command, Option } from 'commander';
import { TABLE_NAMES } from '@/lib/store/facts/schema';
import { type QueryResult, runUserQuery } from '@/lib/store/queries/user-query';
import { toCsv } from '@/lib/text/csv';
import { type ReadOptions, strictOption, withTablesOf } from './read-paths';
import { print, printCsv, printJson, textTable } from './terminal';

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
      const result = await withTablesOf(paths, options, (engine) => runUserQuery(engine, options.query));
      await printResult(result, options);
    });
}

function printResult({ columns, rows }: QueryResult, { json, csv }: SqlOptions): Promise<void> {
  if (csv) return printCsv(toCsv([columns, ...rows]));
  if (!json) return print(textTable(columns, rows));
  return printJson(rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]]))));
}
