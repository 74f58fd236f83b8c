import { type RefObject, useLayoutEffect, useRef } from 'react';

/**
 * Keeps `--room` on an element at the height from its top to the window's foot. Panels of that height end where the
 * window does, so all that they scroll to is in view, and they grow as the page's head scrolls away.
 */
export function useRoom(): RefObject<HTMLDivElement | null> {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const measure = (): void => {
      const top = Math.max(0, frame.current?.getBoundingClientRect().top ?? 0);
      frame.current?.style.setProperty('--room', `${Math.max(0, Math.floor(window.innerHeight - top))}px`);
    };
    // What stands above may grow or fold. The next frame is soon enough, and changes no size under the observer.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    const listening = new AbortController();
    measure();
    observer.observe(document.body);
    for (const name of ['scroll', 'resize'])
      window.addEventListener(name, measure, { signal: listening.signal });
    return (): void => {
      observer.disconnect();
      listening.abort();
    };
  }, []);
  return frame;
}
