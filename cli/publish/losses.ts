import type { Marker } from '@/lib/release/site/site-marker';
import { countOf, formatCount } from '@/lib/text/numbers';
import type { LoadedManifest } from './manifest';
import type { PrivacyFilter } from './privacy-filter';

const FIELDS = ['title', 'description', 'authors', 'citation', 'licence', 'claims'] as const;

/** What a marker records of a site, so that the next publish can tell what it would drop. */
type Contents = Omit<Marker, 'hoplens_site' | 'files'>;

export function contentsOf(
  release: string,
  manifest: Pick<LoadedManifest, (typeof FIELDS)[number] | 'featured'>,
  { runIds, answerCount, policies }: PrivacyFilter,
): Contents {
  return {
    release,
    cases: manifest.featured.map(({ slug }) => slug),
    runs: runIds.size,
    has: [
      ...FIELDS.filter((field) => manifest[field]?.length),
      ...(policies.length > 0 ? ['policies'] : []),
      ...(answerCount > 0 ? ['labels'] : []),
    ],
    answers: answerCount,
    policies,
  };
}

/** A sentence for each kind of thing that the earlier site has and the new one lacks. */
export function lossesSince(before: Marker | null, after: Contents): string[] {
  if (!before) return [];
  const lacking = (had: string[], has: string[]): string[] => had.filter((item) => !has.includes(item));
  const fields = lacking(before.has, after.has);
  if (after.policies.length > 0)
    fields.push(...lacking(before.policies, after.policies).map((name) => `policy "${name}"`));
  const links = lacking(before.cases, after.cases).map((slug) => `?case=${slug}`);
  if (before.release !== after.release) links.push(`?release=${before.release}`);
  const [had, has] = [before.answers ?? 0, after.answers ?? 0];
  return [
    fields.length > 0 && `The new site lacks the earlier one's ${fields.join(', ')}.`,
    has > 0 &&
      has < had &&
      `The earlier site has ${countOf(had, 'answer')} by reviewers, and the new one ${formatCount(has)}.`,
    links.length > 0 && `These links do not work on the new site: ${links.join(', ')}.`,
  ].filter((line) => line !== false);
}
