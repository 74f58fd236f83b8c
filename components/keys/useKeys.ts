import { type KeyboardEventHandler, useEffect, useEffectEvent } from 'react';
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
