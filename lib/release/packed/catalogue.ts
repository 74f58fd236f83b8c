import * as z from 'zod';
import { dataFile } from '@/lib/io/data-files';
import { type Manifest, versionSchema } from './manifest';

export const catalogueSchema = z.object({
  releases: z.array(
    versionSchema.extend({
      /** The results of the Overview's queries. */
      aggregates: dataFile.nullable().default(null),
      /** It ships with Hoplens as an example, and so gives way to the user's own runs. */
      bundled: z.boolean().default(false),
    }),
  ),
});

export type Catalogue = z.infer<typeof catalogueSchema>;

export type CatalogueEntry = Catalogue['releases'][number];

export function catalogueOf(releases: readonly (CatalogueEntry | Manifest)[]): Catalogue {
  return catalogueSchema.parse({ releases });
}
