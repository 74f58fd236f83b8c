import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { Link } from '@/components/view/Link';
import { visible } from '@/lib/text/visible';
import { ShortLink } from './Case';

export function Featured(): ReactNode {
  const { featured } = useRelease();
  if (featured.length === 0) return null;
  return (
    <section aria-labelledby="featured">
      <h2 id="featured" className="section-title mb-2 border-b pb-1">
        Cases to start with
      </h2>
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
    </section>
  );
}
