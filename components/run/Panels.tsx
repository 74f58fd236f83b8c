import { type ReactNode, type RefObject, useDeferredValue, useLayoutEffect, useRef, useState } from 'react';
import { useKeys } from '@/components/keys/useKeys';
import { lazyComponent } from '@/components/ui/lazy';
import { Notice } from '@/components/ui/Notice';
import { setParams, useParams } from '@/components/view/location';
import { type Params, RUN } from '@/components/view/params';
import type { RunSource } from '@/lib/release/browser/run-reader';
import { isShortRun, useRun } from './context';
import { HandoffGraph } from './graph/HandoffGraph';
import { Inspector, type Labeller } from './inspector/Inspector';
import { Outline } from './outline/Outline';
import { useReveal } from './selection';
import { Transcript } from './transcript/Transcript';

const Timeline = lazyComponent(async () => (await import('./timeline/Timeline')).Timeline, { part: true });
const GuardReplay = lazyComponent(async () => (await import('./GuardReplay')).GuardReplay, { part: true });
const RawRecord = lazyComponent(async () => (await import('./RawRecord')).RawRecord, { part: true });

/** Tailwind's `lg`, from which the panels stand side by side. */
const WIDE = '(width >= 64rem)';

const LAYOUTS = {
  outline: `lg:grid-cols-[minmax(13rem,19fr)_minmax(0,48fr)_minmax(0,33fr)] lg:grid-rows-[minmax(0,1fr)] lg:[grid-template-areas:'map_body_inspector']`,
  graph: `lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] lg:grid-rows-[fit-content(56%)_minmax(0,1fr)] lg:[grid-template-areas:'map_inspector'_'body_inspector']`,
};

/** The transcript with the analysis around it. On a wide screen they share what the window has left, and on a phone they stack. */
export function Panels({ source, labeller }: { source: RunSource; labeller?: Labeller }): ReactNode {
  const open = useRun();
  const params = useParams(RUN);
  // Settled once, so that a live run does not change its layout as it grows.
  const [isShort] = useState(() => isShortRun(open));
  // Deferred, so that React may pause between the steps of drawing a long run.
  const map = useDeferredValue(params.map ?? (isShort ? 'graph' : 'outline'));
  const body = params.raw ? 'raw' : params.replay ? 'replay' : 'transcript';
  const drawn = useDeferredValue(body);
  // The transcript's rows are painted first.
  const hasPainted = useDeferredValue(!open.pending, false);
  const showsRest = isShort || hasPainted;

  const frame = useAvailableHeight();
  const panels = useRef<HTMLDivElement>(null);
  const bodyPanel = useRef<HTMLDivElement>(null);
  const inspector = useRef<HTMLDivElement>(null);
  const hasArrived = useRef(false);
  useReveal(() => {
    // The page opens on its summary.
    if (!hasArrived.current) hasArrived.current = true;
    else if (matchMedia(WIDE).matches) panels.current?.scrollIntoView({ block: 'nearest' });
    else if (body !== 'transcript' || !bodyPanel.current?.matches(':hover, :focus-within'))
      inspector.current?.scrollIntoView();
  });
  const toggleFill = (): void => {
    const top = frame.current?.getBoundingClientRect().top ?? 0;
    window.scrollTo(0, top > 1 ? window.scrollY + top : 0);
  };
  useKeys([{ key: 'f', does: 'Scroll past the summary, or back to it', press: toggleFill }]);

  if (open.run.events.length === 0) {
    return (
      <>
        <Notice title="This run has no events">The raw record shows what its file said.</Notice>
        <RawRecord source={source} />
      </>
    );
  }
  return (
    // Without a height to begin with, the transcript would draw no rows until the second frame.
    <div ref={frame} className="[--room:0px] [overflow-anchor:none] max-lg:contents lg:min-h-dvh">
      <div className="flex min-h-(--room) flex-col [--room:inherit] max-lg:contents">
        <div
          ref={panels}
          className={`grid shrink-0 grow basis-[clamp(17rem,var(--room),34rem)] gap-x-4 contain-size [--room:inherit] max-lg:contents ${LAYOUTS[map]}`}
        >
          <div className="flex min-h-0 min-w-0 flex-col [grid-area:map] max-lg:order-3 max-lg:max-h-[70dvh]">
            <Tabs label="Map of the run">
              <Tab isOpen={map === 'outline'} params={{ map: 'outline' }} name="Outline" />
              <Tab isOpen={map === 'graph'} params={{ map: 'graph' }} name="Graph" />
            </Tabs>
            {showsRest && (map === 'graph' ? <HandoffGraph /> : <Outline />)}
          </div>
          <div ref={bodyPanel} className="flex min-h-0 min-w-0 flex-col [grid-area:body] max-lg:h-[80dvh]">
            <Tabs label="Record of the run">
              <Tab isOpen={body === 'transcript'} params={{ replay: null, raw: null }} name="Transcript" />
              <Tab isOpen={body === 'replay'} params={{ replay: 1, raw: null }} name="Guard replay" />
              <Tab isOpen={body === 'raw'} params={{ replay: null, raw: 1 }} name="Raw record" />
              <button
                type="button"
                className="ml-auto px-1.5 text-muted hover:text-accent max-lg:hidden"
                aria-label="Scroll past the summary, or back to it"
                title="Scroll past the summary, or back to it (f key)"
                onClick={toggleFill}
              >
                ↕
              </button>
            </Tabs>
            <div className="min-h-0 flex-1 pt-1">
              {drawn === 'transcript' && <Transcript />}
              {drawn === 'replay' && <GuardReplay source={source} />}
              {drawn === 'raw' && <RawRecord source={source} />}
            </div>
          </div>
          <div ref={inspector} className="min-h-0 min-w-0 [grid-area:inspector] max-lg:order-1">
            {showsRest && <Inspector labeller={labeller} />}
          </div>
        </div>
        <div
          className="pb-2 max-lg:order-3 lg:border-t"
          // The browser's own scrolling falls short, since the panels above grow as it scrolls.
          onFocus={({ target }) => {
            if (target.matches(':focus-visible')) frame.current?.scrollIntoView({ block: 'end' });
          }}
        >
          {hasPainted && <Timeline />}
        </div>
      </div>
    </div>
  );
}

function Tabs({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={label} className="flex h-7.5 shrink-0 gap-x-4 border-b">
      {children}
    </div>
  );
}

function Tab({ name, isOpen, params }: { name: string; isOpen: boolean; params: Params }): ReactNode {
  return (
    <button
      type="button"
      aria-pressed={isOpen}
      className="section-title -mb-px border-b-2 border-transparent whitespace-nowrap hover:text-ink aria-pressed:border-accent aria-pressed:text-ink"
      onClick={() => setParams(params, { replace: true })}
    >
      {name}
    </button>
  );
}

/**
 * Keeps `--room` on an element at the height from its top to the window's foot. Panels of that height end where the
 * window does, so all that they scroll to is in view, and they grow as the page's head scrolls away.
 */
function useAvailableHeight(): RefObject<HTMLDivElement | null> {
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
