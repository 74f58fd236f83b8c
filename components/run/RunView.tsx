import { type ReactNode, useDeferredValue, useMemo } from 'react';
import type { AnalysedRun } from '@/components/data/useRunAnalysis';
import { useArrowKeys } from '@/components/keys/useArrowKeys';
import { useKeys } from '@/components/keys/useKeys';
import { Loading, Notice } from '@/components/ui/Notice';
import { currentSearchParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import type { RunSource } from '@/lib/release/browser/run-reader';
import { shown } from '@/lib/text/visible';
import { openRun, type OpenRun, RunContext, useRun } from './context';
import { HandoffGraph } from './graph/HandoffGraph';
import { GuardReplay } from './GuardReplay';
import { Inspector, type Labeller } from './inspector/Inspector';
import { Enforcement } from './limits/LimitFacts';
import { LimitGrid } from './limits/LimitGrid';
import { PathLinks } from './PathLinks';
import { RawRecord } from './RawRecord';
import { Request } from './Request';
import { RunHeader } from './RunHeader';
import { selectedSeq, stepTo } from './selection';
import { Summary } from './Summary';
import { Timeline } from './timeline/Timeline';
import { Transcript } from './transcript/Transcript';
import { isLive, useKeptPlace } from './useKeptPlace';

const LONG_RUN_EVENTS = 1000;

interface RunViewProps {
  analysed: AnalysedRun;
  pager?: ReactNode;
  /** Only a run of a release has one, since only there can a label be found again. */
  labeller?: Labeller;
  /** Likewise: the means to settle which words are limits. */
  decisions?: ReactNode;
  /** Stands beneath the request. */
  children?: ReactNode;
}

/** The Run screen. The URL holds its state: `seq` or `hop`, `limit`, `labels`, `basis`, `axis`, `find` and `raw`. */
export function RunView({ analysed, ...props }: RunViewProps): ReactNode {
  // React draws a deferred value in the background, and lets the page breathe between components.
  const isLong = analysed.analysis.run.events.length > LONG_RUN_EVENTS;
  // A live run may become long, and must not then vanish for a moment.
  const deferred = useDeferredValue(isLong || isLive(analysed.source) ? analysed : null, null);
  const shown = isLong ? deferred : analysed;
  return shown ? <Opened {...props} analysed={shown} /> : <Loading>Opening the run…</Loading>;
}

function Opened({ analysed, pager, labeller, decisions, children }: RunViewProps): ReactNode {
  const { limit, basis } = useParams(RUN);
  const latest = useMemo(() => openRun(analysed, limit, basis ?? 'reported'), [analysed, limit, basis]);
  const open = useKeptPlace(latest, analysed.source);
  const [{ run }, { source }] = [open, analysed];
  useEventStepping(open);

  return (
    <RunContext value={open}>
      <div className="space-y-2.5 pt-2 pb-8">
        <RunHeader pager={pager} />
        <div key={run.id} className="space-y-2.5">
          <Summary />
          <DeputyPath />
          {open.selected ? <LimitGrid /> : <Request />}
          {/* One place for both, so that a decision that empties the grid can still be taken back. */}
          <div className="flex flex-wrap items-baseline gap-x-6 gap-y-1 text-[13px] empty:hidden *:[form]:w-full">
            {decisions}
            {open.selected && <Enforcement key={open.selected.limit.id} {...open.selected} />}
            {children}
          </div>
          {run.events.length > 0 ? (
            <Panels source={source} labeller={labeller} />
          ) : (
            <>
              <Notice title="This run has no events">The raw record shows what its file said.</Notice>
              <RawRecord source={source} />
            </>
          )}
        </div>
      </div>
    </RunContext>
  );
}

/** The inspector stays in view beside whichever panel the selection is made in. */
function Panels({ source, labeller }: { source: RunSource; labeller?: Labeller }): ReactNode {
  const { selected } = useRun();
  return (
    <div className="grid grid-cols-1 items-start gap-x-6 gap-y-4 lg:grid-cols-[minmax(0,11fr)_minmax(0,9fr)] lg:grid-rows-[auto_1fr]">
      <div className="min-w-0 space-y-2.5">
        {selected && <Request />}
        <HandoffGraph />
      </div>
      <div className="lg:sticky lg:top-2 lg:row-span-2">
        <Inspector labeller={labeller} />
      </div>
      <div className="space-y-4">
        <Timeline />
        <GuardReplay source={source} />
        <Transcript />
        <RawRecord source={source} />
      </div>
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
