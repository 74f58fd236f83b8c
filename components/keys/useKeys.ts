import type { Virtualizer } from '@tanstack/react-virtual';
import { type ComponentProps, type KeyboardEventHandler, useEffect, useEffectEvent, useState } from 'react';
import { type Binding, declareKeys, type KeyGroup, pressKey, THIS_SCREEN } from './bindings';
import { chordOf } from './chords';

function useDeclared(group: KeyGroup): void {
  const read = useEffectEvent(() => group);
  useEffect(() => declareKeys(() => read()), []);
}

/** Keys that work wherever the focus is, except in a field or behind a dialog. */
export function useKeys(bindings: readonly Binding[], place = THIS_SCREEN): void {
  useDeclared({ place, bindings, focused: false });
}

/** Keys that work while the focus is in one element, which takes the result as its `onKeyDown`. */
export function useKeysWithin(place: string, bindings: readonly Binding[]): KeyboardEventHandler {
  useDeclared({ place, bindings, focused: true });
  return ({ nativeEvent }) => void pressKey(bindings, chordOf(nativeEvent), nativeEvent);
}

/** Calls `move` with -1 for ← and 1 for →. */
export function useArrowKeys(unit: string, move: (by: number) => void): void {
  const moving = (by: number) => (): void => move(by);
  useKeys([
    { key: 'ArrowLeft', does: `Previous ${unit}`, press: moving(-1) },
    { key: 'ArrowRight', does: `Next ${unit}`, press: moving(1) },
  ]);
}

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
