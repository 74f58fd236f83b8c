import { readFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { type Basis, DEFAULT_LABELS } from '@/lib/analysis/boundary';
import type { Engine } from '@/lib/sql/engine/engine';
import { type Contents, defaultBasis, readContents } from '@/lib/sql/queries/contents';
import { offeredTables, tableOptions, tablesFor } from '@/lib/reports/tables/catalogue';
import { checkClaims } from '@/lib/reports/tables/claims/check';
import { type Claim, readClaims } from '@/lib/reports/tables/claims/file';
import {
  type CheckList,
  checksAsLines,
  checksAsMarkdown,
  claimsList,
  reportList,
} from '@/lib/reports/tables/claims/print';
import { checkReports } from '@/lib/reports/tables/claims/reports';
import { claimsTemplate } from '@/lib/reports/tables/claims/template';
import { anyDiffers, type Check } from '@/lib/reports/tables/claims/verdict';
import { computeTable, type Table } from '@/lib/reports/tables/compute';
import type { TableOptions } from '@/lib/reports/tables/definition';
import { REPLAY_TABLE } from '@/lib/reports/tables/definitions/replay';
import { cellRecords, type ExportFormat, exportTables } from '@/lib/reports/tables/export';
import { countOf } from '@/lib/text/numbers';
import { withTablesOf } from './engine';
import { EXIT, Failure } from './failure';
import { strictOption } from './options';
import type { ReadOptions } from './read-paths';
import { print, printCsv, printJson, warn } from './terminal';

interface TablesOptions extends ReadOptions {
  format: ExportFormat | 'json';
  claims?: string;
  claimsTemplate?: boolean;
  table?: string[];
  omitFailed?: boolean;
  keepFailed?: boolean;
  basis?: Basis;
  labels: string;
}

const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addTables(program: Command): void {
  program
    .command('tables')
    .description("recompute the papers' tables, and check published numbers")
    .argument('<PATH...>', 'traces to read')
    .addOption(
      new Option('--format <FORMAT>', 'how to print').choices(['md', 'csv', 'latex', 'json']).default('md'),
    )
    .option(
      '--claims <FILE>',
      'check the published numbers in a CSV or JSON file; exit 1 if one differs, 2 if one cannot be checked',
    )
    .addOption(
      new Option('--claims-template', 'print a claims file for the tables, to be filled in').conflicts([
        'claims',
        'format',
      ]),
    )
    .option('--table <ID>', 'print only this table; repeatable', repeatable)
    .option('--omit-failed', 'leave failed runs out, even of a table that copies a paper')
    .addOption(
      new Option('--keep-failed', 'count failed runs, even in a general table').conflicts('omitFailed'),
    )
    .addOption(
      new Option('--basis <BASIS>', "count losses by the judge's conclusion or by hop labels").choices([
        'reported',
        'labels',
      ]),
    )
    .option('--labels <SOURCE:NAME>', 'whose labels to use', DEFAULT_LABELS)
    .addOption(strictOption('exit 1 if any file or line is skipped, or a claim cannot be checked'))
    .action(async (paths: string[], options: TablesOptions) => {
      // Read first, so that a slip in it costs no wait for the traces.
      const claims = options.claims === undefined ? null : await claimsIn(options.claims);
      const passes = needsEveryPass(options) ? undefined : (['limits'] as const);
      await withTablesOf(
        paths,
        { ...options, passes, passOver: claims ? [claims.file] : [] },
        async (engine) => {
          const contents = await readContents(engine);
          const tables = await chosenTables(engine, contents, options);
          if (options.claimsTemplate) {
            if (tables.length === 0) throw new Failure('These runs fill no table.');
            return printCsv(claimsTemplate(tables));
          }
          const lists = (await checkReports(engine)).map(reportList);
          const claimed = claims ? await checkClaims(engine, contents, claims.claims) : [];
          if (claims) lists.push(claimsList(`Claims in ${claims.file}`, claimed));
          const failure = claims && failureOf(lists, claimed, options);
          // Set before printing, since a reader that closes the pipe ends the command there and then.
          process.exitCode = failure?.exitCode;
          await printTables(tables, contents, options);
          await printChecks(lists, options);
          if (failure) throw failure;
        },
      );
    });
}

/** A claim may be about any table, and may choose its runs by a finding. */
const needsEveryPass = ({ table, claims }: TablesOptions): boolean =>
  !table || table.includes(REPLAY_TABLE) || claims !== undefined;

function failureOf(
  lists: readonly CheckList[],
  claimed: readonly Check[],
  { strict }: TablesOptions,
): Failure | null {
  if (lists.some(({ checks }) => anyDiffers(checks)))
    return new Failure('A published number differs from the recomputed one.', EXIT.checkFailed);
  const unchecked = claimed.filter(({ verdict }) => verdict === 'unchecked').length;
  const advice =
    'Add the missing runs to the PATHs, or mend or remove each claim by the reason listed for it.';
  if (unchecked === claimed.length)
    return new Failure(`No claim could be checked with these runs. ${advice}`);
  if (unchecked === 0) return null;
  return new Failure(
    `${countOf(unchecked, 'claim')} cannot be checked with these runs. ${advice}`,
    strict ? EXIT.checkFailed : EXIT.unusable,
  );
}

async function claimsIn(file: string): Promise<{ file: string; claims: Claim[] }> {
  const bytes = await readFile(file).catch((error: Error) => {
    throw new Failure(`${file} cannot be read: ${error.message}`);
  });
  return { file, claims: readClaims(file, bytes) };
}

async function printTables(
  tables: readonly Table[],
  contents: Contents,
  options: TablesOptions,
): Promise<void> {
  const { format } = options;

  if (tables.length === 0)
    warn(
      `These runs fill no table.${contents.failed > 0 ? ` ${countOf(contents.failed, 'run')} failed.` : ''}`,
    );
  if (tables.some(({ definition }) => definition.simulated)) warn('Simulated data.');
  for (const { definition, warnings, failedLeftOut } of tables) {
    if (failedLeftOut > 0)
      warn(`${definition.id}: ${countOf(failedLeftOut, 'failed run is', 'failed runs are')} left out.`);
    for (const { message } of warnings) warn(`${definition.id}: ${message}`);
  }
  if (format === 'json') await printJson(tables.flatMap(cellRecords));
  else await (format === 'csv' ? printCsv : print)(exportTables(tables, format));
}

/** Only Markdown is read by a person: the other formats keep stdout for the tables alone. */
async function printChecks(lists: readonly CheckList[], { format }: TablesOptions): Promise<void> {
  for (const list of lists) {
    // A release has dozens of reports, so only their exceptions are spelt out.
    const checks = list.checks.filter((check) => 'claim' in check || check.verdict !== 'matches');
    if (format === 'md') await print(`\n${checksAsMarkdown({ ...list, checks })}`);
    else for (const line of checksAsLines({ ...list, checks })) warn(line);
  }
}

function countingOf(
  contents: Contents,
  { labels, basis, omitFailed, keepFailed }: TablesOptions,
): TableOptions {
  const known = contents.labelSets.map((set) => set.labels);
  if (!known.includes(labels))
    throw new Failure(`No labels are named "${labels}". Choose one of: ${known.join('; ')}.`);
  return tableOptions(
    contents,
    { labels, basis: basis ?? defaultBasis(contents, labels), chosen: {} },
    omitFailed ? 'omit' : keepFailed ? 'keep' : null,
  );
}

async function chosenTables(engine: Engine, contents: Contents, options: TablesOptions): Promise<Table[]> {
  const counting = countingOf(contents, options);
  const offered = await offeredTables(engine, contents, counting);
  const ids = offered.map(({ id }) => id);
  const unlisted = tablesFor(contents, counting.filter).filter((table) => table.unlisted);
  const tables: Table[] = [];
  for (const id of new Set(options.table ?? ids)) {
    const definition = [...offered, ...unlisted].find((table) => table.id === id);
    if (!definition) {
      const untried = needsEveryPass(options) ? '' : ` ${REPLAY_TABLE} was not tried.`;
      throw new Failure(
        `These runs fill no table "${id}". They fill: ${ids.join(', ') || 'none'}.${untried}`,
      );
    }
    tables.push(await computeTable(engine, definition, counting));
  }
  return tables;
}
