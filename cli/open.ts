import { type Command, InvalidArgumentError } from 'commander';
import { slugOf, unusedId } from '@/lib/release/packed/naming';
import { scratchFolder, titleOfPaths } from './files';
import { strictOption } from './options';
import { withProgress } from './progress';
import { type ReadOptions, readPaths } from './read-paths';
import { DEFAULT_PORT, serve } from './server';
import { appFolder, bundledReleases, contentPolicy, packSite } from './site';
import { print, warn } from './terminal';

interface OpenOptions extends ReadOptions {
  port?: number;
  browser: boolean;
}

export function addOpen(program: Command): void {
  program
    .command('open')
    .description('serve the explorer on 127.0.0.1 and print its URL')
    .argument('[PATH...]', 'traces to open')
    .option('--port <N>', `the port; 0 picks a free one (default: ${DEFAULT_PORT})`, parsePort)
    .option('--no-browser', 'do not open a browser window')
    .addOption(strictOption())
    .action(async (paths: string[], options: OpenOptions) => {
      const app = appFolder();
      const folders = paths.length > 0 ? [await packPaths(paths, options), app] : [app];
      const url = await serve(folders, await contentPolicy(), options.port);
      await print(`${url}\n`);
      if (new URL(url).port !== String(DEFAULT_PORT)) warn(earlierWorkNote(url));
      warn('Press Ctrl+C to stop.');
      if (options.browser && process.stdout.isTTY)
        await (await import('open')).default(url).catch(() => undefined);
    });
}

function earlierWorkNote(url: string): string {
  const usual = Object.assign(new URL(url), { port: DEFAULT_PORT }).href;
  return (
    `A browser keeps imports, labels, policies and saved queries apart for each address. Your earlier work is at ${usual}, ` +
    `and will not show here. If Hoplens is running there, open that address. Otherwise free port ${DEFAULT_PORT} and start ` +
    `again without --port. What you do here stays at ${url}, so export it before you stop.`
  );
}

/** Packs the PATHs into a folder that, laid over the app, makes them its first release. */
async function packPaths(paths: readonly string[], options: ReadOptions): Promise<string> {
  const bundled = await bundledReleases();
  const title = titleOfPaths(paths);
  const id = unusedId(
    slugOf(title),
    bundled.map((release) => release.id),
  );

  const site = scratchFolder();
  const batches = withProgress('Packing', readPaths(paths, options));
  await packSite(site, { id, title, description: null }, batches, bundled);
  return site;
}

function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(value);
}
