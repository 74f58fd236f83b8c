import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { changedHref, navigate, useSearchParams, viewHref, type ViewName } from './location';
import type { Params } from './params';

interface LinkProps extends Omit<ComponentProps<'a'>, 'href'> {
  /** Goes to another view. Without it, the link changes parameters of this one. */
  view?: ViewName;
  params?: Params;
}

/** A real link, in HTML or SVG, that is followed without loading the page again. */
export function Link({ view, params = {}, onClick, ...anchor }: LinkProps): ReactNode {
  const current = useSearchParams();
  const href = view ? viewHref(current, view, params) : changedHref(current, params);

  const follow = (event: MouseEvent<HTMLAnchorElement>): void => {
    onClick?.(event);
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(href);
  };

  return <a {...anchor} href={href} onClick={follow} />;
}
