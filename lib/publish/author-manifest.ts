import * as z from 'zod';
import { LOCAL_PREFIX, slugSchema } from '@/lib/release/packed/about';
import { unknownable } from '@/lib/model/fields';
import { readVersioned } from '@/lib/release/site/versioned-json';

export const MANIFEST_VERSION = 1;

/** What a site leaves out unless its author includes it, and what to call it. */
export const PRIVATE_KINDS = {
  secrets: 'likely secrets',
  'home-paths': 'home paths',
  raw: 'raw records',
  images: 'images',
  names: "reviewers' names",
  notes: "reviewers' notes",
};

export type PrivateKind = keyof typeof PRIVATE_KINDS;

export const includeSchema = z.array(z.enum(Object.keys(PRIVATE_KINDS) as PrivateKind[]));

const text = z.string().trim().min(1, 'It is empty');

/** A list of one may go without its brackets. */
const texts = z.preprocess((value) => (typeof value === 'string' ? [value] : (value ?? [])), z.array(text));

/** Strict, since a misspelt field would silently be left off the site. */
function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `There is no field "${issue.keys.join('" or "')}". The fields are ${Object.keys(shape).join(', ')}`
        : undefined,
  });
}

const featuredSchema = z
  .array(fields({ slug: slugSchema, run: text, title: unknownable(text), caption: text }))
  .superRefine((cases, context) => {
    for (const [at, { slug }] of cases.entries()) {
      if (cases.findIndex((other) => other.slug === slug) < at)
        context.addIssue({ code: 'custom', path: [at, 'slug'], message: `"${slug}" is used twice` });
    }
  });

const schema = fields({
  hoplens_publish: z.literal(MANIFEST_VERSION),
  id: unknownable(
    slugSchema.refine((id) => !id.startsWith(LOCAL_PREFIX), `"${LOCAL_PREFIX}" is kept for readers' imports`),
  ),
  title: unknownable(text),
  description: unknownable(text),
  authors: texts,
  citation: unknownable(text),
  licence: unknownable(text),
  license: unknownable(text),
  claims: unknownable(text),
  policies: texts,
  labels: texts,
  include: texts.pipe(includeSchema),
  featured: featuredSchema.default(() => []),
}).transform(({ hoplens_publish, licence, license, featured, ...rest }) => ({
  ...rest,
  licence: licence ?? license,
  featured: featured.map((entry) => ({ ...entry, title: entry.title ?? entry.slug })),
}));

/** What an author tells `hoplens publish` about a release. Its paths start at its own folder. */
export type AuthorManifest = z.output<typeof schema>;

export const NO_MANIFEST: AuthorManifest = schema.parse({ hoplens_publish: MANIFEST_VERSION });

export function readAuthorManifest(bytes: Uint8Array): AuthorManifest {
  return readVersioned(
    { name: 'manifest', field: 'hoplens_publish', version: MANIFEST_VERSION, schema },
    bytes,
  );
}
