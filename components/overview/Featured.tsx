import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { PublicReleases } from '@/components/import/PublicReleases';
import { Link } from '@/components/view/Link';
import { FORMATS } from '@/lib/formats/formats';
import { visible } from '@/lib/text/visible';
import { ShortLink } from './Case';

export function Featured(): ReactNode {
  const { id, featured, bundled } = useRelease();
  if (featured.length === 0) return null;
  return (
    <section aria-labelledby="featured">
      <div className="mb-2 flex flex-wrap items-baseline gap-x-4 border-b pb-1">
        <h2 id="featured" className="section-title mr-auto">
          Cases to start with
        </h2>
        {/* A published site has neither of these two releases. */}
        {bundled && id === 'study' && (
          <Link view="overview" params={{ release: 'coding' }} className="link text-[13px]">
            Try three simulated Claude Code transcripts
          </Link>
        )}
        {bundled && id !== 'northstar' && (
          <Link view="overview" params={{ release: 'northstar' }} className="link text-[13px]">
            Northstar: five confused deputies
          </Link>
        )}
        {bundled && (
          <span className="text-[13px] text-muted">
            Or drop your own traces here: {FORMATS.map(({ title }) => title).join(', ')}
          </span>
        )}
      </div>
      <ol className="grid gap-x-6 gap-y-2 text-[13px] sm:grid-cols-[repeat(auto-fit,minmax(13rem,1fr))]">
        {featured.map(({ run, title, caption, slug }) => (
          <li key={slug ?? run} className="wrap-anywhere">
            <Link view="run" params={{ run }} className="link">
              {visible(title)}
            </Link>
            <p className="text-muted">{visible(caption)}</p>
            {slug && <ShortLink slug={slug} />}
          </li>
        ))}
      </ol>
      {bundled && <PublicReleases />}
    </section>
  );
}
