import { type ReactNode, useId, useRef } from 'react';
import { download } from '@/components/ui/download';
import { WithTerms } from '@/components/ui/Term';
import { useWidth } from '@/components/ui/useWidth';
import { standaloneSvg } from './standalone-svg';

interface FigureProps {
  title: string;
  /** Completes the title, such as with the basis of its figures. */
  subtitle?: string;
  /** Controls that stand beside the title. */
  controls?: ReactNode;
  caption?: ReactNode;
  /** Printed on the downloaded file, which travels without its page: the basis, or that the data is simulated. */
  note?: string;
  /** For a panel that is named already and short of room: the controls and the caption share a line beneath. */
  compact?: boolean;
  /** Draws one `<svg>` for the width at hand. */
  children: (width: number) => ReactNode;
}

/** A titled drawing that downloads as an SVG fit for a paper. */
export function Figure({
  title,
  subtitle,
  controls,
  caption,
  note,
  compact,
  children,
}: FigureProps): ReactNode {
  const titleId = useId();
  const body = useRef<HTMLDivElement>(null);
  const [measured, width] = useWidth();

  const save = (): void => {
    const svg = body.current?.querySelector('svg');
    const name = title.toLowerCase().replace(/\W+/g, '-');
    if (svg) download(`${name}.svg`, 'image/svg+xml', standaloneSvg(svg, note));
  };

  const tools = (
    <>
      {controls}
      <button
        type="button"
        className="link py-1 text-xs"
        aria-label={`Download SVG: ${title}`}
        onClick={save}
      >
        SVG
      </button>
    </>
  );
  const drawing = (
    <div ref={body} className="overflow-x-auto">
      {width > 0 && children(width)}
    </div>
  );

  if (compact) {
    return (
      <figure ref={measured} aria-label={title} className="min-w-0">
        {drawing}
        <figcaption className="flex flex-wrap items-baseline gap-x-4 text-xs text-muted">
          <span className="flex-1 basis-64">{caption}</span>
          {tools}
        </figcaption>
      </figure>
    );
  }
  return (
    <figure ref={measured} aria-labelledby={titleId} className="min-w-0">
      <div className="mb-2 flex flex-wrap items-center gap-x-4 gap-y-1 border-b pb-1">
        {/* Named outright, since a term is a button and would get a space before the comma. */}
        <h2 aria-label={subtitle ? `${title}, ${subtitle}` : title} className="section-title mr-auto">
          <span id={titleId}>
            <WithTerms>{title}</WithTerms>
          </span>
          {subtitle && <span className="font-normal">, {subtitle}</span>}
        </h2>
        {tools}
      </div>
      {drawing}
      {caption && <figcaption className="mt-2 text-xs leading-relaxed text-muted">{caption}</figcaption>}
    </figure>
  );
}
