import { type ReactNode, useState } from 'react';
import { Notice } from '@/components/ui/Notice';
import type { Release } from '@/lib/release/browser/releases';

/** Says so when the release on screen has been replaced by another version of itself. */
export function Republished({ release }: { release: Release }): ReactNode {
  const revision = release.packed?.revision;
  const [opened] = useState(revision);
  if (revision === opened) return null;
  return (
    <Notice title="This release was published again while the page was open.">
      The page now shows the new version.
    </Notice>
  );
}
