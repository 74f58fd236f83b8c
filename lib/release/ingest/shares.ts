import type { ReadSummary } from './read-files';

// Apart from the reading itself, since the page divides the files and must start without the importers.

/** What opening a file costs, in bytes of reading. */
const FILE_WEIGHT = 10_000;

/** Files for up to `readers` to read side by side: in their order, and about equal in work. */
export function inShares<File>(
  files: readonly File[],
  readers: number,
  sizeOf: (file: File) => number,
): File[][] {
  const each = files.reduce((sum, file) => sum + sizeOf(file) + FILE_WEIGHT, 0) / readers;
  const shares = Array.from({ length: readers }, (): File[] => []);
  let before = 0;
  for (const file of files) {
    const weight = sizeOf(file) + FILE_WEIGHT;
    shares[Math.floor((before + weight / 2) / each)]?.push(file);
    before += weight;
  }
  return shares.filter(({ length }) => length > 0);
}

export function joinSummaries(shares: readonly ReadSummary[]): ReadSummary {
  const additions: ReadSummary['additions'] = {};
  for (const [kind, count] of shares.flatMap((one) => Object.entries(one.additions)))
    additions[kind] = (additions[kind] ?? 0) + count;
  return {
    additions,
    files: new Set(shares.flatMap(({ files }) => [...files])),
    formats: new Set(shares.flatMap(({ formats }) => [...formats])),
    hasRuns: shares.some(({ hasRuns }) => hasRuns),
    annotations: shares.flatMap(({ annotations }) => annotations),
    policies: shares.flatMap(({ policies }) => policies),
    claims: shares.flatMap(({ claims }) => claims),
    skipped: shares.flatMap(({ skipped }) => skipped),
  };
}
