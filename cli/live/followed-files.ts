import { findFiles, type FoundFile, NO_SUCH_FILE } from '@/cli/files';
import { claims } from '@/lib/formats/claims';
import { isProblem, type Part, type Problem } from '@/lib/formats/importer';
import { readParts } from '@/lib/formats/read';
import type { SourceFile } from '@/lib/formats/source';
import { holdsFindings, readFindings } from '@/lib/release/packed/packed-findings';
import { ARCHIVE, withoutSiteApps } from '@/lib/release/site/site-source';
import { FileParts } from './file-parts';
import type { LiveRuns } from './live-runs';
import { OtlpTail } from './otlp-tail';

/** A file that cannot be read may be half written, like an archive that is being copied. It is given this long. */
const SETTLING_MS = 3000;
/** A file that breaks off is waited for until it has been still this long. Then its writer is taken to have died. */
const ABANDONED_MS = 10 * 60_000;
/** Each remembers its conversations' prompts. A file that has lost its own is read whole once more. */
const MOST_TAILS = 8;

interface Reading {
  parts: FileParts;
  problems: Problem[];
  isUnfinished: boolean;
}

const isAbandoned = ({ modifiedMs }: FoundFile): boolean => Date.now() - modifiedMs > ABANDONED_MS;

/** Keeps `runs` in step with the files under some PATHs, reading only those that have changed. */
export class FollowedFiles {
  private readonly stamps = new Map<string, string>();
  private readonly tails = new Map<string, OtlpTail>();
  /** Those whose end is being waited for. */
  private readonly unfinished = new Set<string>();
  /** What is to be said of a file, and done with it, if it stays as it is. */
  private readonly unsettled = new Map<string, { since: number; problems: Problem[]; parts?: FileParts }>();
  private readonly warned = new Set<string>();

  constructor(
    private readonly paths: readonly string[],
    private readonly runs: LiveRuns,
    private readonly warn: (message: string) => void,
    private readonly settlingMs = SETTLING_MS,
  ) {}

  /** Whether a further refresh has more to read. */
  get isBehind(): boolean {
    return [...this.tails.values()].some(({ isBehind }) => isBehind);
  }

  /** Returns how long the listing took, in milliseconds. */
  async refresh(onProgress?: (share: number) => void): Promise<number> {
    const start = performance.now();
    const files = await this.list();
    const took = performance.now() - start;
    for (const key of this.stamps.keys()) {
      if (files.has(key)) continue;
      for (const known of [this.stamps, this.tails, this.unfinished, this.unsettled]) known.delete(key);
      this.runs.replace(key, null);
    }
    const changed = [...files].filter(
      ([key, file]) => this.stamps.get(key) !== file.stamp || (this.unfinished.has(key) && isAbandoned(file)),
    );
    for (const [at, [key, file]] of changed.entries()) {
      onProgress?.(at / changed.length);
      this.stamps.set(key, file.stamp);
      this.unfinished.delete(key);
      // It may have gone since it was listed. If not, reading it whole says what is wrong.
      if (!(await this.readTail(key, file).catch(() => false))) await this.readWhole(key, file);
    }
    for (const [key, { since, problems, parts }] of this.unsettled) {
      if (performance.now() - since < this.settlingMs) continue;
      this.unsettled.delete(key);
      if (parts) this.runs.replace(key, parts);
      for (const { file, reason } of problems) this.warnOnce(`Skipped ${file}: ${reason}`);
    }
    return took;
  }

  private async list(): Promise<Map<string, FoundFile>> {
    const { files, problems } = findFiles(this.paths);
    for (const { file, reason } of problems)
      if (reason !== NO_SUCH_FILE) this.warnOnce(`Skipped ${file}: ${reason}`);
    // Looking for a site in an archive means reading it, so that waits until it has changed.
    const isArchive = ({ path }: SourceFile): boolean => ARCHIVE.test(path);
    const plain = await this.withoutSites(files.filter((file) => !isArchive(file)));
    // A file that is joined from pieces is named by its content.
    const all = [...plain, ...files.filter(isArchive)].map((file) => ({
      location: '',
      stamp: `${file.size}`,
      modifiedMs: 0,
      ...file,
    }));
    return new Map(all.map((file) => [`${file.path}\0${file.location}`, file]));
  }

  private async withoutSites(given: readonly SourceFile[]): Promise<SourceFile[]> {
    const { files, broken, passedOver } = await withoutSiteApps(given);
    for (const { file, reason } of [...broken, ...passedOver]) this.warnOnce(`Left out ${file}: ${reason}.`);
    return files;
  }

  private readonly warnOnce = (message: string): void => {
    if (!this.warned.has(message)) this.warn(message);
    this.warned.add(message);
  };

  private async readTail(key: string, file: FoundFile): Promise<boolean> {
    const before = this.tails.get(key);
    this.tails.delete(key);
    const hasGrown = before && (await before.hasOnlyGrown(file));
    if (!hasGrown && !(await OtlpTail.recognises(file))) return false;
    const [tail, parts] = [hasGrown ? before : new OtlpTail(), new FileParts()];
    if (!(await tail.readNewLines(file, (part) => parts.add(part)))) return false;
    // It may be one long value that is being written over an earlier one.
    if (tail.lines === 0) return false;
    if (tail.isUnfinished && isAbandoned(file)) return false;
    if (tail.isUnfinished) this.unfinished.add(key);

    this.unsettled.delete(key);
    if (tail.isBehind) this.stamps.set(key, 'partly read');
    if (hasGrown) this.runs.append(key, parts.finish());
    else this.runs.replace(key, parts.finish());
    const [oldest = key] = this.tails.set(key, tail).keys();
    if (this.tails.size > MOST_TAILS) this.tails.delete(oldest);
    return true;
  }

  private async readWhole(key: string, file: FoundFile): Promise<void> {
    const { parts, problems, isUnfinished } = await readingOf(
      ARCHIVE.test(file.path) ? await this.withoutSites([file]) : [file],
      !isAbandoned(file),
    );
    if (isUnfinished) this.unfinished.add(key);
    this.unsettled.delete(key);
    // While a file is written anew, its runs stay on the page.
    if (parts.isEmpty && isUnfinished) return;
    if (!parts.isEmpty) this.runs.replace(key, parts);
    const since = performance.now();
    this.unsettled.set(key, {
      since,
      problems: file.size > 0 ? problems : [],
      ...(parts.isEmpty && { parts }),
    });
  }
}

async function readingOf(
  files: readonly SourceFile[],
  waits: boolean,
  damaged: readonly string[] = [],
): Promise<Reading> {
  const reading: Reading = { parts: new FileParts(), problems: [], isUnfinished: false };
  const onUnfinished = waits ? (): void => void (reading.isUnfinished = true) : undefined;
  const isFromDamaged = (part: Part): boolean =>
    damaged.some((path) => `${part.file}/`.startsWith(`${path}/`));
  for (const file of files) {
    for await (const item of holdsFindings(file)
      ? await readFindings(file)
      : readParts([{ ...file, onUnfinished }])) {
      if (isProblem(item)) reading.problems.push(item);
      else if (item.format !== claims.format && !isFromDamaged(item)) reading.parts.add(item);
    }
  }
  reading.parts.finish();
  const failed = reading.problems.flatMap(({ file: path, cause }) => (cause === 'damage' ? path : []));
  return failed.length > 0 && damaged.length === 0 ? readingOf(files, waits, failed) : reading;
}
