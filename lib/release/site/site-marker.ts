import * as z from 'zod';
import { slugSchema } from '@/lib/release/packed/about';
import { listOf, unknownable } from '@/lib/model/fields';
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
  runs: unknownable(z.int()),
  /** Which of the things that a manifest gives it has, such as "licence". */
  has: listOf(z.string()),
  /** How many answers its reviewers gave. */
  answers: unknownable(z.int()),
  /** The names of the policies that govern its runs. */
  policies: listOf(z.string()),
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
