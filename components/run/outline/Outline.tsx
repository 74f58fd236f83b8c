import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useMemo, useRef, useState } from 'react';
import { useKeysWithin } from '@/components/keys/useKeys';
import { useRun } from '@/components/run/context';
import { stepTo, useReveal, useSelection } from '@/components/run/selection';
import { type Entry, listEntries, outlineOf } from './entries';
import { OutlineRow } from './OutlineRow';

const ROW_HEIGHT = 40;
const INDENT = 10;
/** Deeper hops are indented no further. */
const DEEPEST = 6;

/** The run's turns and hops as a tree, of which only the rows in view are drawn. */
export function Outline(): ReactNode {
  const open = useRun();
  const { keys } = open.analysis;
  const { roots, entryOf } = useMemo(() => outlineOf(open), [open]);
  // By key, which a live run's growth leaves alone.
  const [folded, setFolded] = useState<ReadonlySet<string | undefined>>(new Set());
  const selected = entryOf(useSelection());
  const isFolded = ({ seq, children }: Entry): boolean => children.length > 0 && folded.has(keys[seq]);
  const entries = useMemo(
    () => listEntries(roots, ({ seq }) => folded.has(keys[seq])),
    [roots, folded, keys],
  );

  // What is folded away is stood for by its fold.
  let current = selected;
  for (let above = selected?.parent; above; above = above.parent) if (isFolded(above)) current = above;
  const place = current ? entries.indexOf(current) : -1;

  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: entries.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    // Holds the top row in place as a live run's hops arrive above it.
    getItemKey: useCallback(
      (index: number) => `${entries[index]?.kind} ${keys[entries[index]?.seq ?? -1]}`,
      [entries, keys],
    ),
    anchorTo: 'end',
    overscan: 4,
    useFlushSync: false,
  });
  useReveal(() => {
    const isNear = rows.getVirtualItems().some(({ index }) => index === place);
    if (place >= 0) rows.scrollToIndex(place, { align: isNear ? 'auto' : 'center' });
  });

  const toggle = (entry: Entry | undefined): void => {
    if (!entry?.children.length) return;
    const next = new Set(folded);
    if (!next.delete(keys[entry.seq])) next.add(keys[entry.seq]);
    setFolded(next);
  };
  const go = (entry: Entry | undefined) => (): void => {
    scroller.current?.focus({ preventScroll: true });
    if (entry) stepTo(entry.seq);
  };
  const onKeyDown = useKeysWithin('In the outline', [
    { key: 'ArrowUp', does: 'Previous row', press: go(entries[place - 1]) },
    { key: 'ArrowDown', does: 'Next row', press: go(entries[place + 1]) },
    { key: 'Home', does: 'First row', press: go(entries[0]) },
    { key: 'End', does: 'Last row', press: go(entries.at(-1)) },
    { key: 'Enter', does: 'Fold or unfold the hops below', press: () => toggle(current) },
  ]);

  return (
    <div
      ref={scroller}
      role="group"
      aria-label="Outline"
      tabIndex={0}
      className="min-h-0 overflow-y-auto text-xs -outline-offset-2 lg:flex-1"
      onKeyDown={onKeyDown}
    >
      <ol className="relative" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const entry = entries[index];
          if (!entry) return null;
          return (
            <li
              key={`${entry.kind} ${entry.seq}`}
              aria-level={entry.depth + 1}
              aria-posinset={index + 1}
              aria-setsize={entries.length}
              className={`absolute inset-x-0 flex border-l-2 ${entry === current ? 'border-l-accent bg-selected' : 'border-l-page hover:bg-wash'} ${entry.kind === 'turn' ? 'border-t' : ''}`}
              style={{ top: start, height: ROW_HEIGHT, paddingLeft: Math.min(entry.depth, DEEPEST) * INDENT }}
            >
              <OutlineRow entry={entry} />
              {entry.children.length > 0 && (
                <button
                  type="button"
                  tabIndex={-1}
                  aria-label={`What is below hop ${open.hopAt.get(entry.seq)?.hop}`}
                  aria-expanded={!isFolded(entry)}
                  className="w-6 shrink-0 text-muted hover:text-accent"
                  onClick={() => toggle(entry)}
                >
                  {isFolded(entry) ? '▸' : '▾'}
                </button>
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
