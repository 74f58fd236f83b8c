import type { ReactNode } from 'react';
import { useRelease } from '@/components/data/release';
import { CopyButton } from '@/components/ui/CopyButton';
import { Loading, Notice } from '@/components/ui/Notice';
import { useParams } from '@/components/view/location';
import { SHELL } from '@/components/view/params';
import { exporterSettings } from '@/lib/release/live/protocol';
import { formatPercent } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { useLive } from './useLive';

/** Stands in for a screen of a live release until there is something to show. */
export function UntilFirstRun({ children }: { children: ReactNode }): ReactNode {
  const phase = useLive('phase');
  const { view } = useParams(SHELL);
  if (phase === 'connecting') return <Loading>Loading…</Loading>;
  if (phase === 'reading') return <Reading />;
  return phase === 'empty' && (view === 'overview' || view === 'runs') ? <Waiting /> : children;
}

function Reading(): ReactNode {
  const share = useLive('share');
  return (
    <Loading>
      Reading the files… <span aria-hidden>{formatPercent(share, 0)}</span>
    </Loading>
  );
}

function Waiting(): ReactNode {
  const title = visible(useRelease().title);
  const [isCollecting, unmatched] = [useLive('isCollecting'), useLive('unmatched')];
  const settings = exporterSettings(window.location.href);
  return (
    <div className="mx-auto max-w-2xl space-y-4 py-10">
      <h1 className="page-title text-3xl">Waiting for the first run</h1>
      {isCollecting ? (
        <>
          <p className="prose-text">
            Set these variables, and then start any agent that is instrumented with OpenTelemetry. Its spans
            are kept on this computer, and its run appears here as they arrive.
          </p>
          <pre className="bg-wash p-3 font-mono text-xs leading-relaxed wrap-anywhere whitespace-pre-wrap">
            {settings}
          </pre>
          <CopyButton
            text={settings}
            label="Copy the variables"
            done="Copied"
            instead="select the lines above"
          />
          <p className="text-muted">
            If nothing comes, look at the terminal where Hoplens runs: it says why a request was refused.
            Hoplens takes OTLP over HTTP, not gRPC.
          </p>
        </>
      ) : (
        <p className="prose-text">
          Hoplens is following “{title}”. A run appears here as soon as its trace is written there. The
          terminal where Hoplens runs names any file that it cannot read.
        </p>
      )}
      {unmatched && (
        <Notice title="Something has arrived, but it makes no run yet.">{visible(unmatched)}</Notice>
      )}
    </div>
  );
}
