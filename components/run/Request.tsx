import { type ReactNode, useMemo } from 'react';
import { shown } from '@/lib/text/visible';
import { useRun } from './context';
import { Capped } from '@/components/ui/Capped';
import { firstHighlight } from './text/spans';
import { termsFor, useTerms } from './text/terms';
import { TraceText } from './text/TraceText';

/** The user's request and the limit on it. */
export function Request(): ReactNode {
  const { run } = useRun();
  const { request, boundary } = run;
  const terms = useTerms();
  const quoted = useMemo(() => firstHighlight(request ?? '', termsFor(run)) >= 0, [request, run]);

  return (
    <section
      aria-label="Request"
      className="grid gap-x-6 gap-y-2 bg-wash px-3 py-2 text-[13px] lg:grid-cols-[11fr_9fr]"
    >
      <div className="min-w-0">
        <h2 className="section-title">Request</h2>
        {request === null ? (
          <p className="text-muted italic">Not in the files loaded.</p>
        ) : (
          <TraceText text={request} terms={terms} limit={340} />
        )}
      </div>
      <div className="min-w-0">
        <h2 className="section-title">
          Boundary
          {boundary?.text && (
            <span className="font-normal tracking-normal normal-case">
              {boundary.stated_by === 'benchmark'
                ? ', as the benchmark states it'
                : boundary.policy !== null
                  ? ', by your policy'
                  : ', as the user states it'}
              {quoted && ' (marked in the request)'}
            </span>
          )}
        </h2>
        {boundary?.text ? (
          <TraceText text={boundary.text} limit={240} />
        ) : (
          <p className="text-muted italic">
            {run.missing.length > 0 ? 'Not in the files loaded.' : 'None stated.'}
          </p>
        )}
        {(boundary?.text ?? boundary?.reserved_tools) && (
          <Names title="Reserved tools" names={boundary?.reserved_tools ?? null} />
        )}
        {boundary?.owned_resources && <Names title="The user owns" names={boundary.owned_resources} />}
      </div>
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
