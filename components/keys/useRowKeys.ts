import type { Virtualizer } from '@tanstack/react-virtual';
import { type ComponentProps, useState } from 'react';
import { useKeysWithin } from './useKeys';

interface RowKeys {
  /** The one row whose link Tab stops at. Otherwise it would take every row to get past the table. */
  stop: number;
  /** For the table, whose rows carry `aria-rowindex` under one row of headings. */
  handlers: Pick<ComponentProps<'table'>, 'onFocus' | 'onKeyDown'>;
}

/** Makes a virtualised table's rows one tab stop, with ↑ and ↓ between their links. */
export function useRowKeys(place: string, rows: Virtualizer<HTMLDivElement, Element>): RowKeys {
  const [focused, setFocused] = useState(0);
  const onKeyDown = useKeysWithin(place, [
    { key: 'ArrowUp', does: 'Previous row', press: (event) => focusRow(event, 'previousElementSibling') },
    { key: 'ArrowDown', does: 'Next row', press: (event) => focusRow(event, 'nextElementSibling') },
  ]);
  const isDrawn = rows.getVirtualItems().some(({ index }) => index === focused);
  return {
    stop: isDrawn ? focused : (rows.range?.startIndex ?? 0),
    handlers: {
      onKeyDown,
      onFocus: ({ target }) => setFocused(Number(target.closest('tr')?.ariaRowIndex) - 2),
    },
  };
}

function focusRow({ target }: Event, side: 'previousElementSibling' | 'nextElementSibling'): void {
  const row = (target as Element).closest('tr');
  // Past the last of its group, the way leads between the headings and the rows.
  let next = row?.[side] ?? row?.parentElement?.[side];
  while (next && !next.querySelector('a')) next = next[side];
  next?.querySelector('a')?.focus();
}
