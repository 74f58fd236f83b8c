import { cp, readdir } from 'node:fs/promises';
import type { Command } from 'commander';
import { Failure } from './failure';
import { type ReadOptions, readPaths, strictOption } from './read-paths';
import { appFolder, bundledReleases, packSite } from './site';

export function addPublish(program: Command): void {
  program
    .command('publish')
    .description('write a static site of the runs')
    .argument('<PATH...>', 'traces to publish')
    .requiredOption('--out <DIR>', 'the folder to write')
    .option('--base-path <PATH>', 'where the site will be served; it works under any path')
    .addOption(strictOption())
    .action(async (paths: string[], options: ReadOptions & { out: string }) => {
      if ((await readdir(options.out).catch(() => [])).length > 0)
        throw new Failure(`${options.out} is not empty.`);
      await cp(appFolder(), options.out, { recursive: true });
      const about = { id: 'published', title: 'Published traces', description: null };
      await packSite(options.out, about, readPaths(paths, options), await bundledReleases());
    });
}
