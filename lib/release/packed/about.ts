import * as z from 'zod';
import { listOf, unknownable } from '@/lib/model/fields';

/** A name that stands in a URL as it is. */
export const slugSchema = z
  .string()
  .regex(/^[a-z0-9][a-z0-9-]*$/, 'Use lower-case letters, digits and hyphens, such as "refund-1"');

/** What a release's author says about it. */
export const aboutSchema = z.object({
  id: slugSchema,
  title: z.string(),
  description: z.string().nullable(),
  authors: listOf(z.string()),
  citation: unknownable(z.string()),
  licence: unknownable(z.string()),
  /** The file of its published numbers, from the site's root. */
  claims: unknownable(z.string().regex(/^claims\/\w+\.txt$/)),
  /** The PATHs that `hoplens open` was given. A published site has none. */
  paths: z.array(z.string()).optional(),
  /** Runs to start with. One with a slug is also at `?case=SLUG`. */
  featured: listOf(
    z.object({ run: z.string(), title: z.string(), caption: z.string(), slug: slugSchema.optional() }),
  ),
});

export type About = z.input<typeof aboutSchema>;

/** Starts the id of every release made in the browser, and of no packed one. */
export const LOCAL_PREFIX = 'local-';

/** Names a release after what was opened: the first file or folder, and how many more there are. */
export function titleFor(paths: readonly string[]): string {
  const [first = 'Traces', ...rest] = [...new Set(paths.map((path) => path.split('/')[0]))].sort();
  return rest.length > 0 ? `${first} and ${rest.length} more` : first;
}

export function slugOf(title: string): string {
  const words =
    title
      .normalize('NFKD')
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return (
    words
      .join('-')
      .replace(/^(local-)+/, '')
      .slice(0, 48) || 'traces'
  );
}

export function unusedId(wanted: string, taken: readonly string[]): string {
  let id = wanted;
  for (let copy = 2; taken.includes(id); copy++) id = `${wanted}-${copy}`;
  return id;
}
