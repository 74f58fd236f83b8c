import type { Release } from '@/lib/release/browser/releases';
import { manifestFileOf } from '@/lib/release/live/protocol';

// A live release keeps its identity in the page, so that no screen starts over. Only what reads it asks for its revision.
const revisions = new Map<string, string>();

export const revisionOf = ({ id }: Release): string | null => revisions.get(id) ?? null;

export function setRevision({ id }: Release, revision: string): void {
  revisions.set(id, revision);
}

/** A live release at the revision that this page has reached. Any other, or one that is at a revision already, as it is. */
export function atLatest(release: Release): Release {
  const [{ packed, version }, revision] = [release, revisionOf(release)];
  if (!packed?.live || revision === null || packed.manifest === manifestFileOf(packed.revision))
    return release;
  return {
    ...release,
    packed: { ...packed, revision, manifest: manifestFileOf(revision) },
    version: `${version}:${revision}`,
  };
}
