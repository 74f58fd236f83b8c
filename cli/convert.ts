import type { Command } from 'commander';
import { strictOption } from './options';
import { type ReadOptions, readPaths } from './read-paths';
import { printJson } from './terminal';

export function addConvert(program: Command): void {
  program
    .command('convert')
    .description('print runs as Hoplens JSON Lines')
    .argument('<PATH...>', 'traces to read')
    .addOption(strictOption())
    .action(async (paths: string[], options: ReadOptions) => {
      for await (const { runs } of readPaths(paths, options)) {
        for (const run of runs) await printJson(run);
      }
    });
}
