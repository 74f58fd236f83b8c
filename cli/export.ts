import { existsSync, mkdirSync, readdirSync, realpathSync, renameSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { writeParquet } from '@/lib/sql/parquet';
import { countOf } from '@/lib/text/numbers';
import { withRows } from './analyse';
import { withNativeEngine } from './engine';
import { Failure } from './failure';
import { scratchFolder } from './files';
import { outOption, strictOption } from './options';
import { type ReadOptions, readPaths } from './read-paths';
import { print, textTable, warn, withProgress } from './terminal';

export function addExport(program: Command): void {
  program
    .command('export')
    .description('write the public tables as partitioned Parquet')
    .argument('<PATH...>', 'traces to read')
    .addOption(outOption('a new or empty folder'))
    .addOption(strictOption())
    .action(async (paths: string[], options: ReadOptions & { out: string }) => {
      const rows = await exportTables(paths, options);
      await print(textTable(['table', 'rows'], [...rows]));
      warn(`Wrote ${countOf(rows.size, 'table')} to ${options.out}.`);
    });
}

/** The tables appear all at once or not at all, so that no reader takes half an export for the whole. */
async function exportTables(
  paths: readonly string[],
  { out, ...options }: ReadOptions & { out: string },
): Promise<Map<string, number>> {
  const exists = existsSync(out);
  if (exists && (!statSync(out).isDirectory() || readdirSync(out).length > 0))
    throw new Failure(`${out} is not an empty folder. Remove it, or give --out another name.`);
  const folder = exists ? realpathSync(out) : resolve(out);
  mkdirSync(dirname(folder), { recursive: true });
  const scratch = scratchFolder(join(dirname(folder), `.${basename(folder)}-`));
  const batches = readPaths(paths, { ...options, passOver: [scratch] });
  const stage = join(scratch, 'tables');

  const place = (path: string): string => {
    mkdirSync(dirname(join(stage, path)), { recursive: true });
    return join(stage, path);
  };
  const rows = await withNativeEngine(
    (engine) => writeParquet(engine, withRows(withProgress('Exporting', batches)), place),
    { writesTo: scratch },
  );
  if (exists) rmdirSync(folder);
  renameSync(stage, folder);
  return rows;
}
