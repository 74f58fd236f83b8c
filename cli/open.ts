import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { exporterSettings } from '@/lib/release/live/protocol';
import { type About, slugOf, unusedId } from '@/lib/release/packed/about';
import type { CatalogueEntry } from '@/lib/release/packed/catalogue';
import { otlpReceiver } from './collect/receiver';
import { RequestLog } from './collect/request-log';
import { Failure } from './failure';
import { scratchFolder, titleOfPaths } from './files';
import { serveLive } from './live/serve';
import { strictOption } from './options';
import { type ReadOptions, readPaths } from './read-paths';
import { DEFAULT_PORT, serve } from './server';
import { appFolder, bundledReleases, contentPolicy, packSite } from './site';
import { print, warn, withProgress } from './terminal';

interface OpenOptions extends ReadOptions {
  port?: number;
  browser: boolean;
  watch?: boolean;
  collect?: string;
}

export function addOpen(program: Command): void {
  program
    .command('open')
    .description('serve the explorer on 127.0.0.1 and print its URL')
    .argument('[PATH...]', 'traces to open')
    .option('--port <N>', `the port; 0 picks a free one (default: ${DEFAULT_PORT})`, parsePort)
    .option('--no-browser', 'do not open a browser window')
    .addOption(new Option('--watch', 'follow the files as they grow, appear and go').conflicts('strict'))
    .addOption(
      new Option('--collect <DIR>', 'receive OTLP/HTTP traces and logs into DIR, and follow it').conflicts(
        'strict',
      ),
    )
    .addOption(strictOption())
    .action(async (paths: string[], options: OpenOptions) => {
      const url = await serveWith(paths, options);
      const settings = options.collect === undefined ? '' : exporterSettings(url);
      await print(`${url}\n${settings}`);
      if (settings) warn('Set these variables, and then start your agents.');
      if (new URL(url).port !== String(DEFAULT_PORT)) warn(earlierWorkNote(url));
      warn('Press Ctrl+C to stop.');
      if (options.browser && process.stdout.isTTY)
        await (await import('open')).default(url).catch(() => undefined);
    });
}

function earlierWorkNote(url: string): string {
  const usual = Object.assign(new URL(url), { port: DEFAULT_PORT }).href;
  return (
    `A browser keeps imports, labels, policies and saved queries apart for each address. Any earlier work at ${usual} ` +
    `will not show here. To see it, open that address if Hoplens is running there, or free port ${DEFAULT_PORT} and start ` +
    `again without --port. What you do here stays at ${url}, so export it before you stop.`
  );
}

/** Serves the app with the PATHs as its first release, and returns the URL. */
async function serveWith(given: readonly string[], options: OpenOptions): Promise<string> {
  const { watch, collect, port } = options;
  const [app, policy, bundled] = [appFolder(), await contentPolicy(), await bundledReleases()];
  const paths =
    collect === undefined ? given : [...given.filter((path) => resolve(path) !== resolve(collect)), collect];
  if (paths.length === 0) {
    if (watch) throw new Failure('--watch needs a PATH to follow.');
    return serve([app], policy, port);
  }
  const about = aboutPaths(paths, bundled);
  if (!watch && collect === undefined) {
    const site = scratchFolder();
    await packSite(site, about, withProgress('Packing', readPaths(paths, options)), bundled);
    return serve([site, app], policy, port);
  }
  const receiver = collect === undefined ? undefined : otlpReceiver(await RequestLog.open(collect));
  return serveLive(paths, { about, others: bundled, isCollecting: Boolean(receiver) }, (release) =>
    serve([release, app], policy, port, receiver),
  );
}

/** The same PATHs give the same id, live or not, and so find the user's work again. */
function aboutPaths(paths: readonly string[], bundled: readonly CatalogueEntry[]): About {
  const title = titleOfPaths(paths);
  const taken = bundled.map((release) => release.id);
  return {
    id: unusedId(slugOf(title), taken),
    title,
    description: null,
    paths: paths.map((path) => resolve(path)),
  };
}

function parsePort(value: string): number {
  if (!/^\d+$/.test(value) || Number(value) > 65_535)
    throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(value);
}
