import { useEffect, useRef } from 'react';

export function focusMain(): void {
  document.querySelector('main')?.focus({ preventScroll: true });
}

/** On a change of screen the keyboard starts from its content. `screen` is null until the first is shown. */
export function useFocusOnArrival(screen: string | null): void {
  const previous = useRef(screen);
  useEffect(() => {
    const left = previous.current;
    previous.current = screen;
    if (left === null || left === screen) return;
    // The screen may have placed the focus itself, and a menu is still being chosen from.
    if (!document.activeElement?.closest('main, select, dialog')) focusMain();
  }, [screen]);
}
