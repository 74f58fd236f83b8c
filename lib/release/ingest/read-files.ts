import { claims } from '@/lib/formats/claims';
import { isGap } from '@/lib/formats/gaps';
import { isProblem, type Problem } from '@/lib/formats/importer';
import { readParts } from '@/lib/formats/read';
import { makesRuns } from '@/lib/formats/registry';
import type { SourceFile } from '@/lib/formats/source';
import { labels, policies } from '@/lib/formats/work';
import { holdsFindings, readFindings } from '@/lib/release/packed/packed-findings';
import type { Policy } from '@/lib/model/policy';
import type { Annotation } from '@/lib/model/annotation';
import type { Spool } from './spool';

export interface ReadSummary {
  /** The files that gave at least one part. */
  files: Set<string>;
  /** How many parts of each kind add to runs without making any: verdicts, tasks and the like. */
  additions: Record<string, number>;
  formats: Set<string>;
  hasRuns: boolean;
  /** The user's own work, which belongs to no release. */
  annotations: Annotation[];
  policies: Policy[];
  claims: { name: string; text: string }[];
  skipped: Problem[];
}

/** Reads every file into the spool. Only a failure to store stops it. */
export async function readFiles(
  files: readonly SourceFile[],
  spool: Pick<Spool, 'add' | 'clear'>,
  onProgress?: (share: number) => void,
  damaged: readonly string[] = [],
): Promise<ReadSummary> {
  const total = files.reduce((sum, file) => sum + file.size, 0);
  const summary: ReadSummary = {
    files: new Set(),
    additions: {},
    formats: new Set(),
    hasRuns: false,
    annotations: [],
    policies: [],
    claims: [],
    skipped: [],
  };
  const report = (bytes: number): void => onProgress?.(bytes / Math.max(total, 1));

  for (const file of files.filter(holdsFindings)) {
    for (const item of await readFindings(file)) {
      if (isProblem(item)) summary.skipped.push(item);
      else await spool.add(item);
    }
  }
  const sources = files.filter((file) => !holdsFindings(file));
  for await (const item of readParts(sources, report)) {
    if (isWithin(item.file, damaged) && !(isProblem(item) && item.cause === 'damage')) continue;
    if (isProblem(item)) {
      summary.skipped.push(item);
      continue;
    }
    if (item.format === labels.format) {
      summary.annotations.push(item.data as Annotation);
      continue;
    }
    if (item.format === policies.format) {
      summary.policies.push(item.data as Policy);
      continue;
    }
    if (item.format === claims.format) {
      summary.claims.push({ name: item.file, text: item.data as string });
      continue;
    }
    if (!isGap(item)) {
      summary.files.add(item.file);
      summary.formats.add(item.format);
    }
    if (makesRuns(item)) summary.hasRuns = true;
    else if (!item.link && !isGap(item))
      summary.additions[item.kind] = (summary.additions[item.kind] ?? 0) + 1;
    await spool.add(item);
  }

  // A checksum comes after the records that it covers, so the reading starts over without them.
  const failed = summary.skipped.flatMap(({ file, cause }) => (cause === 'damage' ? file : []));
  if (damaged.length > 0 || failed.length === 0) return summary;
  await spool.clear();
  return readFiles(files, spool, onProgress, failed);
}

function isWithin(file: string, paths: readonly string[]): boolean {
  return paths.some((path) => file === path || file.startsWith(`${path}/`));
}
