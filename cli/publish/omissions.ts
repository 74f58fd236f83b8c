import type { Marker } from '@/lib/store/site/site-marker';
import type { Batch } from '@/lib/store/ingest/batches';
import { countOf, formatCount } from '@/lib/text/numbers';
import type { LoadedManifest } from './manifest';

const FIELDS = ['title', 'description', 'authors', 'citation', 'licence', 'claims'] as const;

export function fieldsGiven(manifest: Pick<LoadedManifest, (typeof FIELDS)[number]>): string[] {
  return FIELDS.filter((field) => manifest[field]?.length);
}

/** Passes the batches on, and notes whether any run has labels or a policy, be they from a manifest or a PATH. */
export async function* notingWork(batches: AsyncIterable<Batch>, has: Set<string>): AsyncGenerator<Batch> {
  for await (const batch of batches) {
    for (const { labels, boundary } of batch.runs) {
      if (boundary?.policy) has.add('policies');
      if (labels.some(({ source }) => source === 'reviewer')) has.add('labels');
    }
    yield batch;
  }
}

/** A warning for each kind of thing that the earlier site had and the new one lacks. */
export function omissionsSince(before: Marker | null, after: Marker): string[] {
  if (!before) return [];
  const [had, has] = [before.runs ?? 0, after.runs ?? 0];
  const fields = before.has.filter((field) => !after.has.includes(field));
  const links = before.cases.filter((slug) => !after.cases.includes(slug)).map((slug) => `?case=${slug}`);
  if (before.release !== after.release) links.push(`?release=${before.release}`);
  return [
    has < had && `The earlier site had ${countOf(had, 'run')}, and this one has ${formatCount(has)}.`,
    fields.length > 0 &&
      `This site lacks the earlier one's ${fields.join(', ')}. To keep them, publish again with a --manifest that gives them.`,
    links.length > 0 && `These links to the earlier site no longer work: ${links.join(', ')}`,
  ].filter((line) => line !== false);
}
