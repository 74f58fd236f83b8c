import { type ReactNode, useMemo } from 'react';
import { mayLackBoundary } from '@/lib/model/missing';
import { shown } from '@/lib/text/visible';
import { useRun } from './context';
import { Capped } from '@/components/ui/Capped';
import { firstHighlight } from './text/spans';
import { termsFor, useTerms } from './text/terms';
import { TraceText } from './text/TraceText';

/** The user's request and, where the run has no grid of limits, its boundary. */
export function Request(): ReactNode {
  const { run, analysis, selected } = useRun();
  const [limit] = analysis.limits;
  const { request, boundary } = run;
  const terms = useTerms();
  const quoted = useMemo(() => firstHighlight(request ?? '', termsFor(limit)) >= 0, [request, limit]);
  const owned = boundary?.owned_resources && <Names title="The user owns" names={boundary.owned_resources} />;

  return (
    <section
      aria-label="Request"
      className={`grid gap-x-6 gap-y-2 bg-wash px-3 py-2 text-[13px] ${selected ? '' : 'lg:grid-cols-[11fr_9fr]'}`}
    >
      <div className="min-w-0">
        <h2 className="section-title">Request</h2>
        {request === null ? (
          <p className="text-muted italic">Not in the files loaded.</p>
        ) : (
          <TraceText text={request} terms={terms} limit={340} />
        )}
      </div>
      {!selected && (
        <div className="min-w-0">
          <h2 className="section-title">
            Boundary
            {limit?.text && (
              <span className="font-normal tracking-normal normal-case">
                {boundary?.stated_by === 'benchmark'
                  ? ', as the benchmark states it'
                  : ', as the user states it'}
                {quoted && ' (marked in the request)'}
              </span>
            )}
          </h2>
          {limit?.text ? (
            <TraceText text={limit.text} limit={240} />
          ) : (
            <p className="text-muted italic">
              {mayLackBoundary(run) ? 'Not in the files loaded.' : 'None stated.'}
            </p>
          )}
          {limit && <Names title="Reserved tools" names={limit.acts} />}
          {owned}
        </div>
      )}
      {selected && owned}
    </section>
  );
}

function Names({ title, names }: { title: string; names: string[] | null }): ReactNode {
  return (
    <div className="mt-0.5 flex items-baseline gap-2">
      <span className="shrink-0 text-muted">{title}</span>
      {names?.length ? (
        <Capped items={names} first={6} className="flex min-w-0 flex-wrap gap-x-3">
          {(name) => <code>{shown(name)}</code>}
        </Capped>
      ) : (
        <span>{names ? 'none' : 'unknown'}</span>
      )}
    </div>
  );
}
