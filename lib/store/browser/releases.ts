import type { z } from 'zod';
import { aboutSchema } from '@/lib/store/release/about';
import {
  CATALOGUE_FILE,
  type CatalogueEntry,
  catalogueSchema,
  RELEASES_FOLDER,
} from '@/lib/store/release/manifest';
import { LOCAL_PREFIX } from '@/lib/store/release/naming';

import { assetUrl, fetchBytes } from './assets';
import { database, type StoredImport, type StoredRelease } from './database';

import type { ReleaseAddress } from './shelf';
import { workVersion } from './work';

export interface Release extends ReleaseAddress, z.output<typeof aboutSchema> {
  bundled: boolean;
  imports: StoredImport[];
  /** Changes whenever its runs do. */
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

export async function listReleases(): Promise<ReleaseList> {
  const problems: string[] = [];
  const orNone = (error: Error): never[] => {
    problems.push(error.message);
    return [];
  };
  const [served, stored, work] = await Promise.all([
    readCatalogue().catch(orNone),
    database()
      .then((db) => db.getAll('releases'))
      .catch(orNone),
    workVersion(),
  ]);

  const packed = (bundled: boolean): Listed[] =>
    served
      .filter((entry) => entry.bundled === bundled)
      .map((entry) =>
        packedRelease(
          entry,
          stored.find(({ id }) => id === entry.id),
        ),
      );

  const listed = [...packed(false), ...localReleases(stored).map(localRelease), ...packed(true)];
  return { releases: listed.map((release) => ({ ...release, workVersion: work })), problems };
}

/** Newest first. */
export function localReleases(stored: readonly StoredRelease[]): StoredRelease[] {
  const createdAt = ({ imports }: StoredRelease): number => imports[0]?.importedAt ?? 0;
  return stored.filter(({ id }) => id.startsWith(LOCAL_PREFIX)).sort((a, b) => createdAt(b) - createdAt(a));
}

async function readCatalogue(): Promise<CatalogueEntry[]> {
  const bytes = await fetchBytes(assetUrl(`${RELEASES_FOLDER}/${CATALOGUE_FILE}`));
  return catalogueSchema.parse(JSON.parse(new TextDecoder().decode(bytes))).releases;
}

function packedRelease({ revision, ...about }: CatalogueEntry, added?: StoredRelease): Listed {
  const { id } = about;
  return {
    ...about,
    packed: { url: assetUrl(`${RELEASES_FOLDER}/${id}/`), revision },
    imports: added?.imports ?? [],
    version: [id, revision, added?.revision].join(':'),
  };
}

function localRelease({ id, title, imports, revision }: StoredRelease): Listed {
  return {
    ...aboutSchema.parse({ id, title, description: null }),
    bundled: false,
    packed: null,
    imports,
    version: `${id}:${revision}`,
  };
}
