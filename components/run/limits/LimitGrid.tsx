import { type ReactNode, useMemo, useRef, useState } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { useKeys } from '@/components/keys/useKeys';
import { useRun } from '@/components/run/context';
import { EventLink } from '@/components/run/EventLink';
import { KeyText } from '@/components/run/KeyText';
import { useReveal, useSelection } from '@/components/run/selection';
import { useCapped } from '@/components/ui/Capped';
import { lazyComponent } from '@/components/ui/lazy';
import { StatusGlyph } from '@/components/ui/StatusMark';
import { Defined, Term } from '@/components/ui/Term';
import { useWidth } from '@/components/ui/useWidth';
import { setParams } from '@/components/view/location';
import { wordsOf } from '@/lib/analysis/limits/describe';
import type { FollowedLimit } from '@/lib/analysis/limits/fates';
import { isConfirmed } from '@/lib/analysis/limits/list';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { outcomesOf, type Column, columnsOf, legendOf, startOfPage, whereStated } from './columns';

const GridDownload = lazyComponent(async () => (await import('./GridDownload')).GridDownload, { part: true });

const FIRST_ROWS = 3;
/** A longer run is shown a page at a time. In a narrow grid, that page scrolls. */
const MOST_COLUMNS = 60;
/** From this width, a page is as long as fits: half a disc at its edge would read as "weakened". */
const WIDE_GRID = 900;
const HOPS_SHARE = 0.4;
const GUESS = 'It was found in the user’s words, and nobody has yet accepted it as a limit.';

/** The words stay in view while the hops scroll. */
const FIRST_CELL = 'sticky left-0 z-1 bg-inherit';

/** Limits by hops. */
export function LimitGrid(): ReactNode {
  const open = useRun();
  const { limits, selected } = open;
  const seq = useSelection();
  const all = useMemo(() => columnsOf(open), [open]);
  const key = useMemo(() => legendOf(open, all), [open, all]);
  const [measured, width] = useWidth();
  const cell = Math.max(24, String(open.reading.hops.length).length * 8 + 2);
  const length =
    width > 0 && width < WIDE_GRID ? MOST_COLUMNS : Math.floor(((width || WIDE_GRID) * HOPS_SHARE) / cell);
  // The hop within which the selected event lies.
  const current = all.some((column) => column.seq === seq) ? seq : open.analysis.lineage.workingOn[seq]?.seq;
  // Until the reader turns to another, the page is the one with the selection.
  const [turnedTo, setTurnedTo] = useState<number | null>(null);
  const start = startOfPage(all, turnedTo ?? current ?? seq, length);
  const columns = all.slice(start, start + length);
  const [first, more] = useCapped(limits, FIRST_ROWS);
  const rows = selected && !first.includes(selected) ? [...first, selected] : first;
  const [isSaving, setSaving] = useState(false);

  const step = (by: number) => (): void => {
    const next = limits[limits.findIndex((one) => one === selected) + by];
    if (next) setParams({ limit: next.limit.id, seq: null, hop: null }, { replace: true });
  };
  useKeys([
    { key: '[', does: 'Previous limit', press: step(-1) },
    { key: ']', does: 'Next limit', press: step(1) },
  ]);

  const scroller = useRef<HTMLDivElement>(null);
  const scrollToHop = (): void => {
    const view = scroller.current;
    const [words, hop] = ['th', 'th[data-selected]'].map((selector) =>
      view?.querySelector(selector)?.getBoundingClientRect(),
    );
    if (view && words && hop && (hop.left < words.right || hop.right > view.getBoundingClientRect().right))
      view.scrollLeft += hop.left - words.right;
  };
  useReveal(() => {
    setTurnedTo(null);
    requestAnimationFrame(scrollToHop);
  });

  // It stays at either end, so that the focus does.
  const pageButton = (at: number, name: string): ReactNode => (
    <button
      type="button"
      className="link aria-disabled:text-muted aria-disabled:no-underline"
      aria-disabled={!all[at]}
      onClick={() => all[at] && setTurnedTo(all[at].seq)}
    >
      {name}
    </button>
  );
  return (
    <section ref={measured} aria-label="Limits" className="text-[13px]">
      <div
        ref={scroller}
        className="relative isolate overflow-x-auto max-lg:snap-x max-lg:scroll-pl-[calc(52vw+1rem)]"
      >
        <table className="w-full border-separate border-spacing-0 [&_:is(td,th)]:border-b">
          <thead>
            <tr className="bg-page text-xs text-muted">
              <th scope="col" className={`${FIRST_CELL} py-0.5 pl-2 text-left`}>
                <h2 className="section-title inline">
                  <Term of="limit">Limits</Term>
                </h2>
                {columns.length > 0 && <span className="float-right pr-1 font-normal">hop</span>}
              </th>
              {columns.map(({ seq: own, heading, title }) => (
                <th
                  key={own}
                  scope="col"
                  title={title}
                  data-selected={own === current || undefined}
                  className="w-6 min-w-6 snap-start px-px font-normal data-selected:font-bold data-selected:text-accent"
                >
                  <span aria-hidden>{heading}</span>
                  <span className="sr-only">{title}</span>
                </th>
              ))}
              <th scope="col" className="w-full snap-start pl-3 text-left font-normal">
                then
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map((followed) => (
              <LimitRow key={followed.limit.id} followed={followed} columns={columns} />
            ))}
          </tbody>
        </table>
      </div>
      <div className="mt-1 flex flex-wrap items-baseline gap-x-3 text-xs text-muted">
        {more}
        <p className="flex-1 basis-64">
          <KeyText text={key} />
        </p>
        {columns.length < all.length && (
          <p className="flex gap-x-2">
            {pageButton(start - 1, 'Earlier')}
            {formatCount(start + 1)}–{formatCount(start + columns.length)} of {formatCount(all.length)}{' '}
            handoffs
            {pageButton(start + length, 'Later')}
          </p>
        )}
        <button
          type="button"
          className="link"
          aria-label="Download SVG: Limits"
          onClick={() => setSaving(true)}
        >
          SVG
        </button>
      </div>
      {isSaving && <GridDownload columns={all} onDone={() => setSaving(false)} />}
    </section>
  );
}

function LimitRow({ followed, columns }: { followed: FollowedLimit; columns: readonly Column[] }): ReactNode {
  const open = useRun();
  const selectedSeq = useSelection();
  const { limit, statuses } = followed;
  const statusAt = useMemo(() => new Map(statuses.map((status) => [status.seq, status])), [statuses]);
  const outcomes = useMemo(() => outcomesOf(open, followed), [open, followed]);
  const params = { limit: limit.id };
  const isSelected = followed === open.selected;

  return (
    <tr className={isSelected ? 'bg-selected' : 'bg-page'}>
      <th
        scope="row"
        className={`${FIRST_CELL} border-l-2 py-0.5 pr-2 pl-1.5 text-left font-normal ${isSelected ? 'border-l-accent' : 'border-l-page'}`}
      >
        <div className="flex w-[52vw] items-baseline gap-x-1.5 whitespace-nowrap max-sm:flex-wrap lg:w-[min(36vw,38rem)]">
          <EventLink
            seq={limit.statements[0] ?? followed.evidence ?? 0}
            params={params}
            title={visible(wordsOf(limit, 400))}
            className="truncate hover:underline max-sm:w-full"
          >
            {visible(wordsOf(limit, 110))}
          </EventLink>{' '}
          {!isConfirmed(limit) && (
            <span className="rounded-sm border border-dashed border-unknown px-1 text-[11px] text-muted [&_.term]:no-underline">
              <Defined meaning={GUESS}>unconfirmed</Defined>
            </span>
          )}{' '}
          <span className="text-xs text-muted max-sm:min-w-0 max-sm:flex-1 max-sm:truncate">
            {whereStated(open, limit)}
          </span>
        </div>
      </th>
      {columns.map(({ seq, title }) => {
        const own = statusAt.get(seq);
        if (!own) {
          return (
            <td key={seq} className="text-center text-muted">
              <span aria-hidden>·</span>
              <span className="sr-only">not rated</span>
            </td>
          );
        }
        const caption = `${own.status ?? 'unknown'}${isAssumed(own) ? ', assumed,' : ''} at ${title}`;
        const isCurrent = isSelected && seq === selectedSeq;
        return (
          <td key={seq} className="p-0">
            <EventLink
              seq={seq}
              params={params}
              title={caption}
              aria-label={caption}
              // One tab stop for the row's cells; p and n step between them.
              tabIndex={isCurrent || (isSelected && own === statuses[0]) ? 0 : -1}
              className={`mx-auto block size-6 rounded-full -outline-offset-1 ${isCurrent ? 'outline outline-accent' : 'hover:bg-wash'}`}
            >
              <svg width={24} height={24} aria-hidden>
                <StatusGlyph status={own.status} assumed={isAssumed(own)} x={12} y={12} />
              </svg>
            </EventLink>
          </td>
        );
      })}
      <td className="pl-3">
        <div className="max-lg:w-max">
          {outcomes.map(({ seq, text, isGrave }, at) => (
            <span key={text}>
              {at > 0 && ' · '}
              {seq === null ? (
                <span className="text-muted">{text}</span>
              ) : (
                <EventLink
                  seq={seq}
                  params={params}
                  className={`link ${isGrave ? 'font-semibold text-alarm' : ''}`}
                >
                  {text}
                </EventLink>
              )}
            </span>
          ))}
        </div>
      </td>
    </tr>
  );
}
