import { useMemo, useRef, useState } from 'react';
import { useRun } from '@/components/run/context';
import { useReveal, useSelection } from '@/components/run/selection';
import { useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { filterEvents } from './filter';
import {
  groupCalls,
  isReturn,
  listEvents,
  nestEvents,
  notableEvents,
  type Row,
  rowKeyGetter,
  type RowTree,
  visibleRows,
} from './row-tree';

/** What the transcript shows, under the URL's filter and the reader's folding. */
export interface Rows {
  tree: RowTree;
  rows: Row[];
  /** The events that pass the filter. Null: there is none. */
  passing: number[] | null;
  /** Changes whenever the selection has been unfolded, and should be scrolled to. */
  revealed: string | undefined;
  /** The event that is shown only because it was selected. */
  outsideFilter: number | null;
  keyOf: (row: Row) => string;
  isOpen: (row: Row) => boolean;
  toggle: (row: Row) => void;
  /** Whether sub-agents' work is folded, unless the reader opens it. */
  isFolded: boolean;
  foldAll: (folded: boolean) => void;
}

/** The whole run's rows, with the events that no fold of routine calls may take in. */
export interface Nesting {
  nested: RowTree;
  notable: ReadonlySet<unknown>;
}

export function useNesting(): Nesting {
  const open = useRun();
  return useMemo(() => {
    const notable = notableEvents(open);
    return { nested: nestEvents(open, notable), notable };
  }, [open]);
}

export function useGrouping({ nested, notable }: Nesting): Nesting {
  const open = useRun();
  return useMemo(() => ({ nested: groupCalls(nested, open, notable), notable }), [nested, open, notable]);
}

export function useRows({ nested, notable }: Nesting): Rows {
  const open = useRun();
  const { events } = open.run;
  const selected = useSelection();
  const { agent, kind, about } = useParams(RUN);
  const passing = useMemo(() => filterEvents(open, { agent, kind, about }), [open, agent, kind, about]);

  // A filter may leave out what was selected before it, but not what is selected under it.
  const filter = JSON.stringify([agent, kind, about]);
  const [filtered, setFiltered] = useState<{ filter: string; at: number | null }>({ filter, at: selected });
  if (filtered.filter !== filter) setFiltered({ filter, at: selected });
  else if (filtered.at !== null && filtered.at !== selected) setFiltered({ filter, at: null });
  const outsideFilter = filtered.at === null && passing?.includes(selected) === false ? selected : null;

  const tree = useMemo(() => {
    if (!passing) return nested;
    const seqs = outsideFilter === null ? passing : [...passing, outsideFilter].sort((a, b) => a - b);
    const listed = listEvents(seqs, events.length);
    return kind ? listed : groupCalls(listed, open, notable);
  }, [nested, open, events, passing, outsideFilter, kind, notable]);

  const keyOf = useMemo(() => rowKeyGetter(open.analysis.keys), [open.analysis]);
  const [folds, setFolds] = useState({ isFolded: false, opened: new Map<string, boolean>() });
  const isOpen = useMemo(
    () =>
      (row: Row): boolean =>
        folds.opened.get(keyOf(row)) ?? (row.type !== 'calls' && !folds.isFolded),
    [folds, keyOf],
  );
  const set = (changed: readonly Row[], to: boolean): void =>
    setFolds({
      ...folds,
      opened: new Map([...folds.opened, ...changed.map((row) => [keyOf(row), to] as const)]),
    });

  // A new selection shows in its key. Only the same one, chosen again, has to be counted.
  const [again, setAgain] = useState(0);
  const last = useRef<string>(undefined);
  useReveal(() => {
    const key = open.analysis.keys[selected];
    if (last.current === key) {
      setAgain(again + 1);
      setFiltered({ filter, at: null });
    }
    last.current = key;
  });

  // Selecting unfolds once. The reader may then fold the same rows again.
  const place = `${filter} ${open.analysis.keys[selected]} ${again}`;
  const [revealed, setRevealed] = useState<string>();
  if (revealed !== place) {
    setRevealed(place);
    const own = tree.rowOf[selected];
    const closed: Row[] = [];
    for (let row = isReturn(events[selected]) ? own?.parent?.parent : own?.parent; row; row = row.parent)
      if (!isOpen(row)) closed.push(row);
    if (closed.length > 0) set(closed, true);
  }
  // The next call of a live run may make a fold of the selected one.
  const group = tree.rowOf[selected]?.parent;
  if (revealed === place && group?.type === 'calls' && !folds.opened.has(keyOf(group))) set([group], true);

  return {
    tree,
    rows: useMemo(() => visibleRows(tree, events, isOpen), [tree, events, isOpen]),
    passing,
    revealed,
    outsideFilter,
    keyOf,
    isOpen,
    toggle: (row) => set([row], !isOpen(row)),
    isFolded: folds.isFolded,
    foldAll: (isFolded) => setFolds({ isFolded, opened: new Map() }),
  };
}
