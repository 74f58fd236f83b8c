import { type ReactNode, useEffect } from 'react';
import { useRelease } from '@/components/data/release';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { setParams, useParams } from '@/components/view/location';
import { SHELL } from '@/components/view/params';
import { visible } from '@/lib/text/visible';

/** Follows `?case=SLUG` to its run. */
export function CaseLink(): ReactNode {
  const { title, featured } = useRelease();
  const wanted = useParams(SHELL).case ?? '';
  // A link copied out of a paper often takes the sentence's full stop with it.
  const slug = /[\w-]+/.exec(wanted)?.[0].toLowerCase() ?? '';
  const run = featured.find((entry) => entry.slug === slug)?.run;

  useEffect(() => {
    if (run !== undefined) setParams({ case: null, view: 'run', run }, { replace: true });
  }, [run]);

  if (run !== undefined) return null;
  return (
    <Notice page title={`${visible(title)} has no case “${visible(wanted)}”.`}>
      The link may be mistyped, or the case renamed.{' '}
      <Link view="overview" className="link">
        {featured.length > 0 ? 'See its cases on the Overview' : 'Go to the Overview'}
      </Link>
    </Notice>
  );
}

/** What the author says of the open run, for a reader who comes straight from the paper. */
export function CaseCaption(): ReactNode {
  const { run } = useParams(SHELL);
  const { title, caption, slug } = useRelease().featured.find((entry) => entry.run === run) ?? {};
  if (!title || !slug) return null;
  return (
    <aside aria-label="Featured case" className="border-l-2 border-ink pl-3 wrap-anywhere">
      <span className="font-medium">{visible(title)}</span>{' '}
      <span className="mx-1 text-muted">{visible(caption ?? '')}</span> <ShortLink slug={slug} />
    </aside>
  );
}

export function ShortLink({ slug }: { slug: string }): ReactNode {
  return (
    <a href={`?case=${slug}`} title="A short link that lasts" className="link font-mono text-xs">
      ?case={slug}
    </a>
  );
}
