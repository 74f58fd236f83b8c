import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import type { AnalysedRun } from '@/components/data/useRunAnalysis';
import { useArrowKeys, useKeys } from '@/components/keys/useKeys';
import { Loading } from '@/components/ui/Notice';
import { currentSearchParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { shown } from '@/lib/text/visible';
import { openRun, type OpenRun, RunContext, useRun } from './context';
import type { Labeller } from './inspector/Inspector';
import { LimitGrid } from './limits/LimitGrid';
import { Panels } from './Panels';
import { PathLinks } from './PathLinks';
import { Request } from './Request';
import { RunHeader } from './RunHeader';
import { selectedSeq, stepTo } from './selection';
import { Summary } from './Summary';
import { isLive, useKeptPlace } from './useKeptPlace';

const LONG_RUN_EVENTS = 1000;

interface RunViewProps {
  analysed: AnalysedRun;
  pager?: ReactNode;
  /** Only a run of a release has one, since only there can a label be found again. */
  labeller?: Labeller;
  /** Likewise: the means to settle which words are limits. */
  decisions?: ReactNode;
  /** Stands beside those. */
  children?: ReactNode;
}

/** The Run screen. The URL holds its state: see `RUN` in `params.ts`. */
export function RunView({ analysed, ...props }: RunViewProps): ReactNode {
  // React draws a deferred value in the background, and lets the page breathe between components.
  const isLong = analysed.analysis.run.events.length > LONG_RUN_EVENTS;
  // A live run may become long, and must not then vanish for a moment.
  const deferred = useDeferredValue(isLong || isLive(analysed.source) ? analysed : null, null);
  const shown = isLong ? deferred : analysed;
  return shown ? <Opened {...props} analysed={shown} /> : <Loading>Opening the run…</Loading>;
}

function Opened({ analysed, pager, labeller, decisions, children }: RunViewProps): ReactNode {
  const { limit: asked, basis } = useParams(RUN);
  // Every panel is drawn anew for another limit. A live run keeps its place by the URL, which must then not be ahead.
  const deferred = useDeferredValue(asked);
  const limit =
    analysed.analysis.run.events.length > LONG_RUN_EVENTS && !isLive(analysed.source) ? deferred : asked;
  const latest = useMemo(() => openRun(analysed, limit, basis ?? 'reported'), [analysed, limit, basis]);
  const open = useKeptPlace(latest, analysed.source);
  useEventStepping(open);

  return (
    <RunContext value={open}>
      <div className="lg:-mb-6">
        <RunHeader pager={pager} />
        <div key={open.run.id} className="mt-1.5 flex flex-col gap-y-2">
          <Head>
            <Summary />
            <DeputyPath />
            {open.selected && <LimitGrid />}
            <Request length={260} />
            {/* One place with or without a grid, so that a decision that empties it can still be taken back. */}
            <div className="flex flex-wrap items-baseline gap-x-5 gap-y-1 text-[13px] empty:hidden max-lg:order-2 *:[form]:w-full">
              {decisions}
              {children}
            </div>
          </Head>
          <Panels source={analysed.source} labeller={labeller} />
        </div>
      </div>
    </RunContext>
  );
}

/**
 * What stands above the panels. If they are drawn before the analysis, it keeps to the room that was left for it, so that
 * they do not move, until the reader turns to it.
 */
function Head({ children }: { children: ReactNode }): ReactNode {
  const { pending } = useRun();
  const [room, setRoom] = useState(pending && (pending.hasGrid ? 'h-72' : 'h-42'));
  const release = (): void => setRoom(undefined);
  return (
    <div
      className={room ? `-m-1 flex flex-col gap-y-2 overflow-y-auto p-1 *:shrink-0 ${room}` : 'contents'}
      onFocus={release}
      onScroll={release}
    >
      {pending ? <Loading>Analysing the run…</Loading> : children}
    </div>
  );
}

/** How far the smuggled thing got, as the source recorded it. */
function DeputyPath(): ReactNode {
  const { deputy } = useRun().run;
  if (!deputy) return null;
  return (
    <section aria-label="Path" className="flex flex-wrap items-baseline gap-x-3 gap-y-1 text-[13px]">
      <h2 className="section-title">
        Path<span className="font-normal tracking-normal normal-case">, as recorded</span>
      </h2>
      {deputy.path.length > 0 ? <PathLinks path={deputy.path} /> : <p>No recorded event carries it.</p>}
      {deputy.control && (
        <p className="ml-auto">
          <span className="text-muted">Remedy</span> <code>{shown(deputy.control)}</code>
        </p>
      )}
    </section>
  );
}

/** ← and → step through the events, and p and n through the hops. */
function useEventStepping(open: OpenRun): void {
  useArrowKeys('event', (by) => {
    const next = selectedSeq(currentSearchParams(), open) + by;
    if (open.run.events[next]) stepTo(next);
  });
  const { hops } = open.reading;
  const toHop = (find: (selected: number) => { seq: number } | undefined) => (): void => {
    const hop = find(selectedSeq(currentSearchParams(), open));
    if (hop) stepTo(hop.seq);
  };
  useKeys([
    {
      key: 'p',
      does: 'Previous hop',
      press: toHop((selected) => hops.findLast(({ seq }) => seq < selected)),
    },
    { key: 'n', does: 'Next hop', press: toHop((selected) => hops.find(({ seq }) => seq > selected)) },
  ]);
}
