import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Failure } from '@/cli/failure';
import { listFiles } from '@/cli/files';
import { type Importer, isProblem } from '@/lib/formats/importer';
import { readParts } from '@/lib/formats/read';
import { labels, policies } from '@/lib/formats/work';
import { type AuthorManifest, NO_MANIFEST, readAuthorManifest } from '@/lib/publish/author-manifest';
import { MANIFEST_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { PackedRelease } from '@/lib/release/packed/packed';
import type { Marker } from '@/lib/release/site/site-marker';
import { readClaims } from '@/lib/reports/tables/claims/file';
import { decodeText } from '@/lib/io/text';
import { messageOf } from '@/lib/text/errors';

/** The author's manifest, with the files that it names found and checked. */
export interface LoadedManifest extends Omit<AuthorManifest, 'claims' | 'policies' | 'labels'> {
  /** The text of the claims file. */
  claims: string | null;
  /** The policies and labels, as further PATHs. */
  work: string[];
  /** The manifest and its claims file, which are not traces even if they lie inside a PATH. */
  settings: string[];
}

export async function loadManifest(file: string | undefined): Promise<LoadedManifest> {
  if (file === undefined) return { ...NO_MANIFEST, work: [], settings: [] };
  const bytes = await readSetting(file);
  try {
    return await withFiles(readAuthorManifest(bytes), file);
  } catch (error) {
    throw new Failure(`${file}: ${messageOf(error)}`);
  }
}

async function withFiles(manifest: AuthorManifest, file: string): Promise<LoadedManifest> {
  const { claims, policies: policyPaths, labels: labelPaths, ...about } = manifest;
  // Backslashes are read as slashes, so that a manifest written on Windows builds anywhere.
  const locate = (path: string): string => resolve(dirname(file), path.replaceAll('\\', '/'));
  const settings = claims ? [file, locate(claims)] : [file];
  const work = [
    ...(await checked(policyPaths.map(locate), policies, settings)),
    ...(await checked(labelPaths.map(locate), labels, settings)),
  ];
  return { ...about, claims: claims && (await claimsText(locate(claims))), work, settings };
}

function readSetting(file: string): Promise<Uint8Array> {
  return readFile(file).catch((error: NodeJS.ErrnoException) => {
    throw new Failure(`${file}: ${error.code === 'ENOENT' ? 'There is no such file.' : error.message}`);
  });
}

async function claimsText(file: string): Promise<string> {
  const bytes = await readSetting(file);
  readClaims(file, bytes);
  return decodeText(bytes);
}

/** Among traces a bad file is skipped. Here it is an error: the site would show other numbers than the author's. */
async function checked(
  paths: string[],
  { format }: Pick<Importer, 'format'>,
  settings: string[],
): Promise<string[]> {
  const { files, problems } = await listFiles(paths, settings);
  const [missing] = problems;
  if (missing) throw new Error(`${missing.file}: ${missing.reason}`);
  for await (const item of readParts(files)) {
    if (isProblem(item)) throw new Error(`${item.file}: ${item.reason}`);
    if (item.format !== format) throw new Error(`${item.file} is not a ${format} file.`);
  }
  return paths;
}

/** What the site in a folder says of itself, to stand in for a manifest that is not given again. */
export async function manifestOfSite(site: string, { release, has }: Marker): Promise<LoadedManifest | null> {
  const folder = join(site, RELEASES_FOLDER, release);
  // A build machine may have fetched the marker alone.
  if (!existsSync(join(folder, MANIFEST_FILE))) return null;
  const { manifest } = await PackedRelease.open((path) => readFile(join(folder, path)));
  const { title, description, authors, citation, licence, claims, featured } = manifest;
  return {
    ...(await loadManifest(undefined)),
    title: has.includes('title') ? title : null,
    description,
    authors,
    citation,
    licence,
    claims: claims && (await claimsText(join(site, claims))),
    featured: featured.flatMap(({ slug, ...entry }) => (slug ? { slug, ...entry } : [])),
  };
}

/** The featured runs that are among these. A run may be named as the address bar shows it, or by the whole address. */
export function featuredAmong(
  featured: LoadedManifest['featured'],
  ids: ReadonlySet<string>,
): LoadedManifest['featured'] {
  return featured.flatMap((entry) => {
    const query = /[?&]run=/.test(entry.run) ? entry.run.replace(/^[^?]*\?|#.*/g, '') : `run=${entry.run}`;
    const run = [entry.run, new URLSearchParams(query).get('run') ?? ''].find((id) => ids.has(id));
    return run === undefined ? [] : { ...entry, run };
  });
}
