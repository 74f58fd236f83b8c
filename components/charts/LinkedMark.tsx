import { type ComponentProps, type ReactNode, type SyntheticEvent, useState } from 'react';
import { createPortal } from 'react-dom';
import { Link } from '@/components/view/Link';
import { filterParams, type RunFilter } from '@/lib/sql/queries/filter';

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface LinkedMarkProps extends Omit<ComponentProps<typeof Link>, 'target'> {
  /** The tooltip, and the name that a screen reader speaks. */
  label: string;
  /** The area that answers the pointer, so that a thin mark is as easy to hit as a thick one. */
  target: Box;
  children: ReactNode;
}

const TOOLTIP_WIDTH = 260;

/** A mark in a chart that is a link, with a tooltip for pointer and keyboard. */
export function LinkedMark({ label, target, children, ...link }: LinkedMarkProps): ReactNode {
  const [anchor, setAnchor] = useState<DOMRect | null>(null);
  const show = (event: SyntheticEvent): void => setAnchor(event.currentTarget.getBoundingClientRect());
  const hide = (): void => setAnchor(null);

  return (
    <>
      <Link
        {...link}
        aria-label={label}
        className="group"
        onPointerEnter={show}
        onPointerLeave={hide}
        onFocus={show}
        onBlur={hide}
      >
        <rect
          data-screen-only
          {...target}
          className="fill-transparent group-hover:fill-selected group-focus:fill-selected"
        />
        {children}
      </Link>
      {anchor &&
        createPortal(
          <div
            aria-hidden
            className="pointer-events-none absolute z-40 -translate-y-full rounded-sm bg-ink px-2 py-1 text-xs text-page"
            style={{
              maxWidth: TOOLTIP_WIDTH,
              top: window.scrollY + anchor.top - 4,
              left: Math.max(4, Math.min(anchor.left, window.innerWidth - TOOLTIP_WIDTH - 8)),
            }}
          >
            {label}
          </div>,
          document.body,
        )}
    </>
  );
}

/** A mark in a chart that leads to its runs. */
export function RunsMark({ runs, ...mark }: LinkedMarkProps & { runs: RunFilter }): ReactNode {
  return <LinkedMark {...mark} view="runs" params={filterParams(runs)} />;
}
