import type { z } from 'zod';
import { gunzipJson } from '@/lib/io/gzip';
import { aboutSchema } from '@/lib/release/packed/about';
import { type CatalogueEntry, catalogueSchema } from '@/lib/release/packed/catalogue';
import { readDecoded } from '@/lib/io/data-files';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { assetUrl } from '@/lib/workers/assets';
import { database, type ReleaseName, type StoredImport, type StoredRelease } from './database';
import { fetchBytes } from './fetch-bytes';
import { explainStorage } from './lazy-database';
import { listReleaseNames } from './saved';
import { localReleases, type ReleaseAddress, storageKeyOf } from './stored-release';
import { workVersion } from './work';

export interface Release extends ReleaseAddress, z.output<typeof aboutSchema> {
  bundled: boolean;
  /** What a packed release calls itself. Its `title` may be the user's. */
  ownTitle?: string;
  imports: StoredImport[];
  /** Changes whenever its runs do. That of a live release does so only once it has been through `atLatest`. */
  version: string;
  /** Changes whenever the user's work on any run does. */
  workVersion: string;
}

type Listed = Omit<Release, 'workVersion'>;

export interface ReleaseList {
  /** The site's own, then the local ones, then the bundled examples. The app opens on the first. */
  releases: Release[];
  /** Why one of the two kinds could not be listed. */
  problems: string[];
}

/** The list is read again after every change, and a lost connection must not then close the release on screen. */
let lastCatalogue: CatalogueEntry[] = [];

export async function listReleases(): Promise<ReleaseList> {
  const problems: string[] = [];
  const [served, stored, names, work] = await Promise.all([
    readCatalogue().catch((error: Error) => {
      problems.push(error.message);
      return lastCatalogue;
    }),
    database()
      .then((db) => db.getAll('releases'))
      .catch((error: unknown) => {
        problems.push(explainStorage(error).message);
        return [];
      }),
    // Where storage fails, the line above has said why.
    listReleaseNames().catch(() => []),
    workVersion(),
  ]);

  const packed = (bundled: boolean): Listed[] =>
    served.filter((entry) => entry.bundled === bundled).map((entry) => packedRelease(entry, stored, names));

  const listed = [...packed(false), ...localReleases(stored).map(localRelease), ...packed(true)];
  return { releases: listed.map((release) => ({ ...release, workVersion: work })), problems };
}

async function readCatalogue(): Promise<CatalogueEntry[]> {
  const url = assetUrl(`${RELEASES_FOLDER}/${CATALOGUE_FILE}`);
  const { releases } = await readDecoded(fetchBytes, url, async (bytes) =>
    catalogueSchema.parse(await gunzipJson(bytes)),
  );
  return (lastCatalogue = releases);
}

function packedRelease(
  { revision, manifest_file, aggregates, live, ...about }: CatalogueEntry,
  stored: readonly StoredRelease[],
  names: readonly ReleaseName[],
): Listed {
  const { id } = about;
  const packed = {
    url: assetUrl(`${RELEASES_FOLDER}/${id}/`),
    revision,
    manifest: manifest_file,
    aggregates,
    live,
  };
  const key = storageKeyOf({ id, packed });
  const added = stored.find((release) => release.id === key);
  return {
    ...about,
    title: names.find(({ release }) => release === key)?.title ?? about.title,
    ownTitle: about.title,
    packed,
    imports: added?.imports ?? [],
    version: [id, revision, added?.revision].join(':'),
  };
}

export function localRelease({ id, title, imports, revision }: StoredRelease): Listed {
  return {
    ...aboutSchema.parse({ id, title, description: null }),
    bundled: false,
    packed: null,
    imports,
    version: `${id}:${revision}`,
  };
}
