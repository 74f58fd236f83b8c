import {
  type BigIntStats,
  closeSync,
  createReadStream,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  rmSync,
  statSync,
} from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Problem } from '@/lib/formats/importer';
import { type SourceFile, TOOL_FOLDERS } from '@/lib/formats/source';
import { take } from '@/lib/io/bytes';
import { type Reading, readRecords } from '@/lib/io/records';
import { titleFor } from '@/lib/release/packed/about';
import { MARKER_FILE } from '@/lib/release/site/site-marker';
import { withoutSiteApps } from '@/lib/release/site/site-source';
import type { WriteFile } from '@/lib/io/data-files';
import type { Bytes } from '@/lib/io/gzip';
import { messageOf } from '@/lib/text/errors';
import { Failure } from './failure';
import { warn } from './terminal';

const READ_SIZE = 1 << 16;

/** The folder in which `hoplens publish` builds a site. One that was killed leaves it behind. */
const UNFINISHED_SITE = /^\..+\.hoplens-\d+-\w{6}$/;

/** The same through any link, and in any spelling of the path. */
const identityOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

export interface FoundFile extends SourceFile {
  location: string;
  /** Changes whenever the file is written to or replaced. */
  stamp: string;
  modifiedMs: number;
}

export const NO_SUCH_FILE = 'There is no such file or folder.';

/**
 * Lists every file under the PATHs. Each is named from its PATH's last segment on, as a drop on the page names it.
 * What is in `passOver` is left out, unless a PATH names just that. So is a published site.
 */
export async function listFiles(
  paths: readonly string[],
  passOver: readonly string[] = [],
): Promise<{ files: SourceFile[]; problems: Problem[] }> {
  const { files, problems } = findFiles(paths, passOver);
  const own = await withoutSiteApps(files);
  const [broken] = own.broken;
  if (broken) throw new Failure(`${broken.file}: ${broken.reason}.`);
  for (const { file, reason } of own.passedOver) warn(`Left out ${file}: ${reason}.`);
  return { files: own.files, problems };
}

/** As `listFiles`, but it opens no file, and so takes no account of sites. */
export function findFiles(
  paths: readonly string[],
  passOver: readonly string[] = [],
): { files: FoundFile[]; problems: Problem[] } {
  const files: FoundFile[] = [];
  const problems: Problem[] = [];
  const visited = new Set<string>();
  // A site that is a PATH is read as that PATH, also where it lies below another.
  const sites = paths.filter((path) => existsSync(join(path, MARKER_FILE)));
  const passedOver = new Set(
    [...passOver, ...sites]
      .flatMap((location) => statSync(location, { bigint: true, throwIfNoEntry: false }) ?? [])
      .map(identityOf),
  );

  const visit = (location: string, path: string): void => {
    try {
      const entry = statSync(location, { bigint: true });
      if (passedOver.has(identityOf(entry)) && path.includes('/')) return;
      if (!entry.isDirectory())
        return void files.push({
          ...diskFile({ path, size: Number(entry.size), location }),
          stamp: `${entry.ino}:${entry.size}:${entry.ctimeNs}`,
          modifiedMs: Number(entry.mtimeMs),
        });
      // Links can lead round in a circle.
      const real = realpathSync.native(location);
      if (visited.has(real)) return;
      visited.add(real);
      for (const name of readdirSync(location).sort()) {
        if (!TOOL_FOLDERS.has(name) && !UNFINISHED_SITE.test(name))
          visit(join(location, name), `${path}/${name}`);
      }
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      problems.push({
        file: location,
        reason: code === 'ENOENT' ? NO_SUCH_FILE : message,
      });
    }
  };

  for (const path of paths) visit(path, basename(resolve(path)));
  return { files, problems };
}

/** All that another thread needs to open a file. */
export type DiskFile = Pick<SourceFile, 'path' | 'size' | 'passOver'> & { location: string };

export function diskFile(file: DiskFile): SourceFile & DiskFile {
  const { location } = file;
  return {
    ...file,
    stream: () => streamOf(location),
    slice: async (start, end) => sliceOf(location, start, end),
  };
}

// Reads synchronously: a trip through the thread pool for each of many small files costs more than the reading.
function streamOf(location: string): ReadableStream<Uint8Array> {
  const descriptor = openSync(location, 'r');
  return new ReadableStream({
    pull(controller) {
      const buffer = Buffer.allocUnsafe(READ_SIZE);
      const length = readSync(descriptor, buffer);
      if (length > 0) return controller.enqueue(new Uint8Array(buffer.buffer, buffer.byteOffset, length));
      closeSync(descriptor);
      controller.close();
    },
    cancel: () => closeSync(descriptor),
  });
}

export function sliceOf(location: string, start: number, end: number): Bytes {
  const descriptor = openSync(location, 'r');
  try {
    const buffer = Buffer.allocUnsafeSlow(end - start);
    return new Uint8Array(buffer.buffer, 0, readSync(descriptor, buffer, 0, end - start, start));
  } finally {
    closeSync(descriptor);
  }
}

export function titleOfPaths(paths: readonly string[]): string {
  return titleFor(paths.map((path) => basename(resolve(path))));
}

/** A temporary folder that goes when the process ends. */
export function scratchFolder(prefix = join(tmpdir(), 'hoplens-')): string {
  const folder = mkdtempSync(prefix);
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function writerInto(folder: string): WriteFile {
  return async (path, content) => {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  };
}

/** The records of a file that an option names. */
export async function* recordsIn(path: string): AsyncGenerator<Reading> {
  try {
    const head = await take(createReadStream(path, { end: 3 })[Symbol.asyncIterator](), 5);
    yield* readRecords({ head, chunks: createReadStream(path) });
  } catch (error) {
    const isMissing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Failure(`${path}: ${isMissing ? 'There is no such file.' : messageOf(error)}`);
  }
}
