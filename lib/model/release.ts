// What the importers must know of a packed release, which lib/release writes.

export const RELEASE_FORMAT_VERSION = 1;

export const RUNS_FOLDER = 'runs/';

const RUNS_FILE = new RegExp(String.raw`(^|/)${RUNS_FOLDER}[0-9a-f]{16}(-of\d+)?\.jsonl(\.gz)?$`);

export function isPackedRunsFile(path: string): boolean {
  return RUNS_FILE.test(path);
}

export function isSearchIndexFile(path: string): boolean {
  return /(^|\/)search\/(root|roster|words|places)-[0-9a-f]{16}(-of\d+)?\.(json|bin)(\.gz)?$/.test(path);
}
