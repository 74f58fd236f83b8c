import { useVirtualizer } from '@tanstack/react-virtual';
import { type MouseEvent, type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from 'react';
import { useKeysWithin } from '@/components/keys/useKeys';
import { stepTo, useSelection } from '@/components/run/selection';
import { EventRow } from './EventRow';
import { FoldButton } from './FoldButton';
import type { Row } from './row-tree';
import type { Rows } from './useRows';

/** Deeper work is drawn no further in, or a long chain would leave no room for its text. */
const DEEPEST_INDENT = 4;
/** A list that is hidden never draws its rows. */
const MOST_SCROLLS = 20;

interface RowListProps extends Rows {
  sought: string;
}

/** The rows, drawn a screenful at a time. It keeps the selected one in view, and never scrolls the page. */
export function RowList({ sought, ...shown }: RowListProps): ReactNode {
  const { rows, tree, passing, keyOf, isOpen, isFolded, toggle } = shown;
  const selected = useSelection();
  const scroller = useRef<HTMLDivElement>(null);
  const clicked = useRef<number>(null);

  /** The selected row, or the folded one that hides it. */
  const currentIndex = (): number => {
    let shownRow = tree.rowOf[selected];
    if (shownRow && !rows.includes(shownRow))
      for (let row = shownRow.parent; row; row = row.parent) if (!isOpen(row)) shownRow = row;
    return shownRow ? rows.indexOf(shownRow) : -1;
  };

  const sizeOf = (row?: Row): number => (row?.type === 'event' ? 96 : 30);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => (rows[index] ? keyOf(rows[index]) : -1), [rows, keyOf]),
    // Holds the row that is being read in place as others arrive above it, and never sticks to the end.
    anchorTo: 'end',
    scrollEndThreshold: -1,
    estimateSize: (index) => sizeOf(rows[index]),
    // The first rows drawn are then the selected one and its neighbours.
    initialOffset: () =>
      rows.slice(0, Math.max(0, currentIndex())).reduce((sum, row) => sum + sizeOf(row), 0),
    overscan: 3,
    useFlushSync: false,
  });
  // Rows above change their height when Markdown or an image arrives. By default that moves the text after any scroll upwards.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ key, start, end }): boolean =>
    (list.itemSizeCache.has(key) ? end - 1 : start) < (list.scrollOffset ?? 0);

  /** In a row that is taller than the list, what was sought may lie further down. */
  const revealMark = (): void => {
    const frame = scroller.current?.getBoundingClientRect();
    const [mark] = ['found', 'traced', 'boundary'].flatMap(
      (as) => scroller.current?.querySelector(`[data-seq="${selected}"] mark[data-highlight=${as}]`) ?? [],
    );
    const { top = 0, bottom = 0 } = mark?.getBoundingClientRect() ?? {};
    if (frame && bottom > frame.bottom) scroller.current?.scrollBy(0, top - frame.top - frame.height / 2);
  };

  /** Near the end a scroll stops where the estimated rows do, and may settle before React has drawn the real ones. */
  const scrollToRow = (index: number, tries = MOST_SCROLLS): void => {
    const onSettled = (isReached: boolean): void => {
      const frame = scroller.current;
      const row = frame?.querySelector<HTMLElement>(`[data-index="${index}"]`);
      const isShort =
        frame &&
        (!row || Math.min(row.offsetTop, list.getTotalSize() - frame.clientHeight) > frame.scrollTop + 2);
      if (isReached && isShort && tries > 1) scrollToRow(index, tries - 1);
      else revealMark();
    };
    list.scrollToIndex(index, { align: 'start', onSettled });
  };

  const reveal = useEffectEvent(() => {
    // A row must not move from under the pointer that chose it.
    if (clicked.current !== selected) scrollToRow(Math.max(0, currentIndex()));
    clicked.current = null;
  });
  useEffect(() => reveal(), [shown.revealed, isFolded]);

  const go = (row: Row | undefined): void => {
    if (!row) return;
    scroller.current?.focus({ preventScroll: true });
    stepTo(row.seq);
  };
  const isEvent = (row: Row): boolean => row.type === 'event';
  const step = useKeysWithin('In the transcript', [
    {
      key: 'ArrowUp',
      does: 'Previous event that is not folded',
      press: () => go(rows.slice(0, Math.max(0, currentIndex())).findLast(isEvent)),
    },
    {
      key: 'ArrowDown',
      does: 'Next event that is not folded',
      press: () => go(rows.slice(currentIndex() + 1).find(isEvent)),
    },
    { key: 'Home', does: 'First event', press: () => go(rows[0]) },
    { key: 'End', does: 'Last event', press: () => go(rows.at(-1)?.children?.at(-1) ?? rows.at(-1)) },
    {
      key: 'o',
      does: 'Fold or unfold here',
      press: () => {
        const row = rows[currentIndex()];
        const fold = row?.children ? row : row?.parent;
        if (!fold) return;
        scroller.current?.focus({ preventScroll: true });
        toggle(fold);
        list.scrollToIndex(rows.indexOf(fold));
      },
    },
  ]);

  const choose = (seq: number, { target }: MouseEvent): void => {
    if (!window.getSelection()?.isCollapsed || !(target instanceof Element) || target.closest('button'))
      return;
    if (seq !== selected || target.closest('a')) clicked.current = seq;
    if (!target.closest('a')) stepTo(seq);
  };

  return (
    <div
      ref={scroller}
      role="group"
      aria-label="Events"
      tabIndex={0}
      className="@container isolate scroll-pt-7 min-h-0 flex-1 overflow-y-auto -outline-offset-2 [overflow-anchor:none]"
      onKeyDown={step}
    >
      {passing?.length === 0 && <p className="p-3 text-muted">No event passes this filter.</p>}
      <ol className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start }) => {
          const row = rows[index];
          if (!row) return null;
          const seq = isEvent(row) ? row.seq : undefined;
          return (
            <li
              key={key}
              ref={list.measureElement}
              data-index={index}
              data-seq={seq}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              className={`absolute inset-x-0 flex border-l-2 ${seq === selected ? 'border-l-accent bg-selected' : 'border-l-page bg-page'}`}
              style={{ top: start }}
              onClickCapture={(click) => seq !== undefined && choose(seq, click)}
            >
              {Array.from({ length: Math.min(row.depth, DEEPEST_INDENT) }, (_, level) => (
                <span key={level} className="ml-1.5 shrink-0 border-l border-unknown/60 @lg:mr-1 @lg:ml-3" />
              ))}
              <div className="min-w-0 flex-1 bg-inherit px-2">
                {seq !== undefined && (
                  <EventRow seq={seq} sought={sought} isOutsideFilter={seq === shown.outsideFilter} />
                )}
                {row.children && <FoldButton row={row} isOpen={isOpen(row)} onToggle={() => toggle(row)} />}
              </div>
            </li>
          );
        })}
      </ol>
    </div>
  );
}
