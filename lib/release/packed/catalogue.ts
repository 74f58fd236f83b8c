import * as z from 'zod';
import { dataFile } from '@/lib/io/data-files';
import { aboutSchema } from './about';
import { MANIFEST_FILE } from './layout';

export const versionSchema = aboutSchema.extend({
  /** Changes whenever anything in the release does. */
  revision: z.string(),
  /** The copy of the manifest that is named by this revision. */
  manifest_file: z
    .string()
    .regex(/^manifest[\w-]*(\.\w+)+$/)
    .default(MANIFEST_FILE),
});

export const catalogueSchema = z.object({
  releases: z.array(
    versionSchema.extend({
      /** The results of the Overview's queries. */
      aggregates: dataFile.nullable().default(null),
      /** It ships with Hoplens as an example, and so gives way to the user's own runs. */
      bundled: z.boolean().default(false),
      /** `hoplens open` follows its files, and says at each moment which revision is the latest. */
      live: z.literal(true).optional(),
    }),
  ),
});

export type Catalogue = z.infer<typeof catalogueSchema>;

export type CatalogueEntry = Catalogue['releases'][number];

export function catalogueOf(
  releases: readonly z.input<typeof catalogueSchema>['releases'][number][],
): Catalogue {
  return catalogueSchema.parse({ releases });
}
