import { existsSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { Failure } from '@/cli/failure';
import { NO_SUCH_FILE } from '@/cli/files';
import type { Layer } from '@/cli/server';
import { showProgress, warn } from '@/cli/terminal';
import { CHANGES_FILE, type LiveStatus, STATUS_FILE } from '@/lib/release/live/protocol';
import type { About } from '@/lib/release/packed/about';
import { type CatalogueEntry, catalogueSchema } from '@/lib/release/packed/catalogue';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { countOf, formatPercent } from '@/lib/text/numbers';
import type { Message } from './follow.worker';
import { Revisions } from './revisions';

/** The build puts it beside the command. */
const WORKER = new URL('follow.worker.js', import.meta.url);
/** Nearly all that an update makes is garbage by its end, and with this room is not copied before then. */
const resourceLimits = { maxYoungGenerationSizeMb: 192 };

interface LiveRelease {
  about: About;
  /** The releases that are listed after it. */
  others: readonly CatalogueEntry[];
  isCollecting: boolean;
}

/** Gives `listen` the files of a release that follows the PATHs. It listens at once, so that no exporter is turned away while they are read. */
export async function serveLive(
  paths: readonly string[],
  { about, others, isCollecting }: LiveRelease,
  listen: (release: Layer) => Promise<string>,
): Promise<string> {
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) throw new Failure(`${missing}: ${NO_SUCH_FILE}`);
  const revisions = new Revisions();
  const catalogue = catalogueSchema.parse({
    releases: [{ ...about, revision: 'live', live: true }, ...others],
  });
  const folder = `/${RELEASES_FOLDER}/${about.id}/`;
  let share = 0;
  /** Requests for runs wait for the first reading, since "none yet" would be a wrong answer. */
  let waiting: (() => void)[] | null = [];

  function fileOf(name: string, query: URLSearchParams): Buffer | string | undefined {
    if (name === CHANGES_FILE) return revisions.changes(query.get('since'), query.get('until'));
    const manifest = /^manifest(?:-([\w-]+))?\.json$/.exec(name);
    return manifest
      ? JSON.stringify(revisions.manifest(about, manifest[1] ?? 'live'))
      : revisions.runFile(name);
  }

  const url = await listen((request, response, next) => {
    const [path = '', search] = request.url?.split('?') ?? [];
    const query = new URLSearchParams(search);
    const send = (content: Buffer | string | undefined): void => {
      if (content === undefined) return next();
      // A run that grows would leave a copy of itself in the browser's cache at each step.
      response
        .writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' })
        .end(content);
    };
    if (path === `/${RELEASES_FOLDER}/${CATALOGUE_FILE}`) return send(JSON.stringify(catalogue));
    if (!path.startsWith(folder)) return next();
    if (path === folder + STATUS_FILE)
      return send(
        JSON.stringify({ ...revisions.status(query.get('since')), share, isCollecting } satisfies LiveStatus),
      );
    const sendFile = (): void => send(fileOf(path.slice(folder.length), query));
    if (waiting) waiting.push(sendFile);
    else sendFile();
  });

  new Worker(WORKER, { workerData: paths, resourceLimits }).on('message', (message: Message) => {
    if ('warning' in message) return warn(message.warning);
    if ('share' in message) return showProgress(`Reading ${formatPercent((share = message.share), 0)}`);
    revisions.add(message.update);
    if (message.update.warning) warn(message.update.warning);
    if (waiting) warn(`Read ${countOf(message.update.runs.length, 'run')}, and waiting for more.`);
    for (const sendFile of waiting ?? []) sendFile();
    waiting = null;
  });
  return url;
}
