import { readdir, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { Failure } from '@/cli/failure';

/** Git hosts warn of a larger file, and some static hosts refuse it. */
const MAX_FILE_BYTES = 50e6;
const GITHUB_PAGES_BYTES = 1e9;

export interface SiteFile {
  /** From the site's root, with forward slashes. */
  path: string;
  size: number;
}

export interface Sizes {
  total: number;
  largest: SiteFile;
  warning: string | null;
}

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(1)} MB`;

export async function filesOf(site: string): Promise<SiteFile[]> {
  const files: SiteFile[] = [];
  for (const path of (await readdir(site, { recursive: true })).sort()) {
    const entry = await stat(join(site, path));
    if (entry.isFile()) files.push({ path: path.replaceAll(sep, '/'), size: entry.size });
  }
  return files;
}

/** Throws if a file is too large to publish. */
export function checkSizes(files: readonly SiteFile[]): Sizes {
  const total = files.reduce((sum, { size }) => sum + size, 0);
  const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
  if (largest.size > MAX_FILE_BYTES) {
    throw new Failure(
      `${largest.path} would be ${megabytes(largest.size)}, and no file of a site may pass ${megabytes(MAX_FILE_BYTES)}. ` +
        'Nothing was published. Leave out the largest runs, or split the release over several sites.',
    );
  }
  const warning =
    total > GITHUB_PAGES_BYTES
      ? `The site is ${megabytes(total)}, and GitHub Pages takes at most 1 GB. Use another host, or split the release.`
      : null;
  return { total, largest, warning };
}
