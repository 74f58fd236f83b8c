import * as z from 'zod';
import { gzipLines } from '@/lib/io/gzip';
import { listOf } from '@/lib/model/fields';
import { RELEASE_FORMAT_VERSION } from '@/lib/model/release';
import { type About, aboutSchema } from './about';
import { contentHash, dataFile, type WriteFile } from '@/lib/io/data-files';
import { versionSchema } from './catalogue';
import { MANIFEST_FILE } from './layout';
import { documentFilesSchema } from './packed-documents';
import { factFilesSchema } from './packed-facts';

const manifestSchema = versionSchema.extend({
  hoplens_release: z.literal(RELEASE_FORMAT_VERSION),
  analysis_version: z.int(),
  run_count: z.int(),
  /** Of facts, over all tables. */
  row_count: z.int().nullable().default(null),
  formats: listOf(z.string()),
  facts: factFilesSchema,
  documents: documentFilesSchema,
  /** The root of the search index. */
  search: dataFile.nullable().default(null),
});

export type Manifest = z.infer<typeof manifestSchema>;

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

export async function writeManifest(
  about: About,
  contents: Omit<Manifest, keyof About | 'hoplens_release' | 'revision' | 'manifest_file'>,
  write: WriteFile,
): Promise<Manifest> {
  const described = { ...aboutSchema.parse(about), ...contents };
  const revision = await contentHash(new TextEncoder().encode(JSON.stringify(described)));
  const manifest: Manifest = {
    hoplens_release: RELEASE_FORMAT_VERSION,
    revision,
    manifest_file: `manifest-${revision}.json.gz`,
    ...described,
  };
  await write(manifest.manifest_file, await gzipLines([JSON.stringify(manifest)]));
  await write(MANIFEST_FILE, JSON.stringify(manifest));
  return manifest;
}
