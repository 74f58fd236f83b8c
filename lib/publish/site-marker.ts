import { z } from 'zod';
import { causeOf } from '@/lib/importers/causes';
import type { Problem } from '@/lib/importers/importer';
import type { SourceFile } from '@/lib/importers/source';
import { slugSchema } from '@/lib/store/release/about';
import { RELEASES_FOLDER } from '@/lib/store/release/layout';
import { readVersioned } from './versioned-json';

/** Marks a folder as made by `hoplens publish`. It has no leading dot, which uploads and `cp *` would drop. */
export const MARKER_FILE = 'hoplens-site.json';
export const MARKER_VERSION = 1;

const schema = z.object({
  hoplens_site: z.literal(MARKER_VERSION),
  /** The id of the author's release. */
  release: slugSchema,
  /** The slugs of its short links. */
  cases: z.array(z.string()),
  /** What was written. Anything else in the folder is the author's. */
  files: z.array(z.string()),
});

export type Marker = z.infer<typeof schema>;

export function readMarker(bytes: Uint8Array): Marker {
  return readVersioned(
    { name: 'site marker', field: 'hoplens_site', version: MARKER_VERSION, schema },
    bytes,
  );
}

/** Of each published site among the files, keeps the author's runs: not the app, nor its bundled examples. */
export async function withoutSiteApps(
  given: readonly SourceFile[],
): Promise<{ files: SourceFile[]; problems: Problem[] }> {
  let files = [...given];
  const problems: Problem[] = [];
  for (const marker of given.filter(({ path }) => path.endsWith(`/${MARKER_FILE}`))) {
    const site = marker.path.slice(0, -MARKER_FILE.length);
    try {
      const { release, files: written } = readMarker(
        new Uint8Array(await new Response(marker.stream()).arrayBuffer()),
      );
      const rest = [MARKER_FILE, ...written].filter(
        (path) => !path.startsWith(`${RELEASES_FOLDER}/${release}/runs/`),
      );
      const leftOut = new Set(rest.map((path) => site + path));
      files = files.filter(({ path }) => !leftOut.has(path));
    } catch (error) {
      problems.push({ file: marker.path, reason: `${causeOf(error)}; the site was not read` });
      files = files.filter(({ path }) => !path.startsWith(site));
    }
  }
  return { files, problems };
}
