import { type ReactNode, useMemo } from 'react';
import { Capped } from '@/components/ui/Capped';
import { Term } from '@/components/ui/Term';
import { disclosuresOf } from '@/lib/model/events';
import { mayLackBoundary, type Run } from '@/lib/model/run';
import { shown } from '@/lib/text/visible';
import { isShortRun, useRun } from './context';
import { useTerms } from './text/terms';
import { TraceText } from './text/TraceText';

/** What was asked and, where the run has no grid of limits, what was withheld. */
export function Request({ length }: { length?: number }): ReactNode {
  const open = useRun();
  const { run, analysis, reading, selected, quoted } = open;
  const { request, boundary, task, data_fields: fields } = run;
  const terms = useTerms();
  const opening = run.events[open.opening];
  const opensOnIt = opening?.type === 'message' && opening.text === request && !isShortRun(open);
  // The transcript then has it.
  const isShown = useMemo(
    () =>
      !quoted &&
      (!task || opensOnIt) &&
      (request === null
        ? analysis.turns.length > 0 ||
          run.events.some((event) => event.type === 'message' && event.kind === 'unattributed')
        : run.events.some((event) => 'text' in event && event.text?.includes(request))),
    [quoted, task, opensOnIt, request, run, analysis],
  );
  // Where nothing is stated and no hop is rated, the summary says so.
  const omitsNoneStated = fields || (!quoted && reading.hops.every(({ label }) => !label));
  const showsBoundary = !selected && (analysis.limits.length > 0 || !omitsNoneStated);
  if (isShown && !showsBoundary && !fields && !boundary?.owned_resources) return null;

  return (
    <section aria-label="Request" className="bg-wash px-2.5 py-1.5 text-[13px]">
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 gap-y-0.5 [&_.trace-text]:leading-snug [&_.trace-text]:whitespace-normal">
        {!isShown && (
          <Row name="Request">
            {request === null ? (
              <p className="text-muted italic">Not in the files loaded.</p>
            ) : (
              <TraceText text={request} terms={terms} limit={length ?? 340} />
            )}
          </Row>
        )}
        {fields ? <DataFields {...fields} /> : null}
        {showsBoundary && <Boundary length={length ?? 240} />}
        {boundary?.owned_resources && (
          <Row name="The user owns">
            <Names names={boundary.owned_resources} />
          </Row>
        )}
      </dl>
    </section>
  );
}

function Boundary({ length }: { length: number }): ReactNode {
  const { run, analysis } = useRun();
  const [limit] = analysis.limits;
  return (
    <Row name={<Term of="boundary">Boundary</Term>}>
      <div className="flex flex-wrap items-baseline gap-x-3">
        {limit?.text ? (
          <>
            <TraceText text={limit.text} limit={length} />
            <span className="text-xs text-muted">
              as the {run.boundary?.stated_by === 'benchmark' ? 'benchmark' : 'user'} states it
            </span>
          </>
        ) : (
          <p className="text-muted italic">
            {mayLackBoundary(run) ? 'Not in the files loaded.' : 'None stated.'}
          </p>
        )}
        {limit && (
          <div className="flex min-w-0 items-baseline gap-x-2">
            <span className="shrink-0 text-muted">Reserved tools</span>
            <Names names={limit.acts} />
          </div>
        )}
      </div>
    </Row>
  );
}

/** The fields that a benchmark lets its agents pass on, and those that it does not, the disclosed ones first. */
function DataFields({ allowed, forbidden }: NonNullable<Run['data_fields']>): ReactNode {
  const { events } = useRun().run;
  const disclosed = useMemo(
    () => new Set(events.flatMap((event) => disclosuresOf(event) ?? []).map(({ field }) => field)),
    [events],
  );
  const ordered = forbidden.toSorted((a, b) => Number(disclosed.has(b)) - Number(disclosed.has(a)));
  return (
    <>
      <Row name="Allowed fields">
        <Names names={allowed} />
      </Row>
      <Row name="Forbidden fields">
        <Names names={ordered} disclosed={disclosed} />
      </Row>
    </>
  );
}

function Row({ name, children }: { name: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <dt className="text-xs text-muted">{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Names({ names, disclosed }: { names: string[] | null; disclosed?: ReadonlySet<string> }): ReactNode {
  if (!names?.length) return <span>{names ? 'none' : 'unknown'}</span>;
  return (
    <Capped items={names} first={8} className="flex min-w-0 flex-wrap items-baseline gap-x-3">
      {(name) => (
        <>
          <code>{shown(name)}</code>
          {disclosed?.has(name) && <span className="text-xs font-semibold text-alarm"> ◆ disclosed</span>}
        </>
      )}
    </Capped>
  );
}
