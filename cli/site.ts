import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Batch } from '@/lib/release/ingest/batches';
import type { About } from '@/lib/release/packed/about';
import { type CatalogueEntry, catalogueOf, catalogueSchema } from '@/lib/release/packed/catalogue';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { Failure } from './failure';
import { writerInto } from './files';
import { packListed } from './pack-listed';

/** The built app, which the build puts beside the bundled command. */
export function appFolder(): string {
  const folder = fileURLToPath(new URL('app', import.meta.url));
  if (!existsSync(folder)) throw new Failure('The app is not built. Run "npm run build" first.');
  return folder;
}

/** The content security policy that the build put in the page. */
export async function contentPolicy(): Promise<string> {
  const page = join(appFolder(), 'index.html');
  const policy = /"Content-Security-Policy" content="([^"]+)"/.exec(await readFile(page, 'utf8'))?.[1];
  if (!policy) throw new Failure(`${page} has no content security policy. Build or install Hoplens again.`);
  return policy;
}

export async function bundledReleases(): Promise<CatalogueEntry[]> {
  const catalogue = await readFile(join(appFolder(), RELEASES_FOLDER, CATALOGUE_FILE), 'utf8');
  return catalogueSchema.parse(JSON.parse(catalogue)).releases;
}

/** Writes the files that, laid over the app, make these runs its first release, ahead of `others`. */
export async function packSite(
  site: string,
  about: About,
  batches: AsyncIterable<Batch>,
  others: readonly CatalogueEntry[],
): Promise<void> {
  const releases = join(site, RELEASES_FOLDER);
  const manifest = await packListed(releases, about, batches);
  await writerInto(releases)(CATALOGUE_FILE, JSON.stringify(catalogueOf([manifest, ...others])));
}
