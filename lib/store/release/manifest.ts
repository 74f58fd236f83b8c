import { z } from 'zod';
import { listOf } from '@/lib/trace/fields';
import { digest } from '@/lib/trace/id';
import { type About, aboutSchema } from './about';
import { dataFile, type WriteFile } from './data-files';
import { documentFilesSchema } from './packed-documents';
import { factFilesSchema } from './packed-facts';

export const RELEASE_FORMAT_VERSION = 1;
export const MANIFEST_FILE = 'manifest.json';

/** Where a site keeps its releases, each in a folder named by its id, and the list of them. */
export const RELEASES_FOLDER = 'releases';
export const CATALOGUE_FILE = 'index.json';

export const manifestSchema = aboutSchema.extend({
  hoplens_release: z.literal(RELEASE_FORMAT_VERSION),
  /** Changes whenever any data file does. */
  revision: z.string(),
  analysis_version: z.int(),
  run_count: z.int(),
  formats: listOf(z.string()),
  facts: factFilesSchema,
  documents: documentFilesSchema,
  /** The root of the search index. */
  search: dataFile.nullable().default(null),
});

export const catalogueSchema = z.object({
  releases: z.array(
    aboutSchema.extend({
      revision: z.string(),
      /** It ships with Hoplens as an example, and so gives way to the user's own runs. */
      bundled: z.boolean().default(false),
    }),
  ),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type Catalogue = z.infer<typeof catalogueSchema>;
export type CatalogueEntry = Catalogue['releases'][number];

export function parseManifest(json: unknown, file: string): Manifest {
  const version = z.object({ hoplens_release: z.number() }).safeParse(json).data?.hoplens_release;
  if (version !== undefined && version > RELEASE_FORMAT_VERSION) {
    throw new Error(
      `${file} is in release format ${version}, and this Hoplens reads up to ${RELEASE_FORMAT_VERSION}. Update Hoplens.`,
    );
  }
  const parsed = manifestSchema.safeParse(json);
  if (!parsed.success) throw new Error(`${file} is not a valid manifest: ${z.prettifyError(parsed.error)}`);
  return parsed.data;
}

export function catalogueOf(releases: readonly (CatalogueEntry | Manifest)[]): Catalogue {
  return catalogueSchema.parse({ releases });
}

export async function writeManifest(
  about: About,
  contents: Omit<Manifest, keyof About | 'hoplens_release' | 'revision'>,
  write: WriteFile,
): Promise<Manifest> {
  const manifest: Manifest = {
    hoplens_release: RELEASE_FORMAT_VERSION,
    ...aboutSchema.parse(about),
    revision: digest(JSON.stringify(contents), 16),
    ...contents,
  };
  await write(MANIFEST_FILE, JSON.stringify(manifest));
  return manifest;
}
