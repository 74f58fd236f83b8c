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
