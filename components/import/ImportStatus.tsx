import { type ReactNode, use } from 'react';
import { ReleaseContext } from '@/components/data/release';
import { RunNames } from '@/components/data/RunNames';
import { ErrorText } from '@/components/ui/Notice';
import type { Progress } from '@/lib/release/browser/read-in-parallel';
import { formatPercent } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { ImportSummary } from './ImportSummary';
import { PoliciesInForce } from './PolicyReport';
import { UnfinishedImports } from './UnfinishedImports';
import { type Importing, useImportProgress } from './useImport';

const STAGES: Record<Progress['stage'], string> = {
  reading: 'Reading files',
  assembling: 'Assembling runs',
  analysing: 'Analysing runs',
  storing: 'Storing',
};

export function ImportStatus({ importing }: { importing: Importing }): ReactNode {
  return (
    <>
      <UnfinishedImports importing={importing} />
      <Reports importing={importing} />
    </>
  );
}

/** The report of each drop that has ended, and the progress of the one being read. */
function Reports({ importing }: { importing: Importing }): ReactNode {
  const { busy, outcomes, retry, cancel, dismiss } = importing;
  const progress = useImportProgress();
  const release = use(ReleaseContext);
  if (!busy && outcomes.length === 0) return null;
  const reports = outcomes.flatMap((outcome) => ('report' in outcome ? outcome.report : []));
  const dropped = reports.flatMap(({ policies }) => policies);

  return (
    <section
      aria-label="Import"
      className="flex items-start gap-4 border-l-2 border-accent bg-wash px-4 py-2 print:hidden"
    >
      <div className="min-w-0 flex-1 py-1">
        <div className="space-y-2" role="status">
          {outcomes.map((outcome, at) => (
            <div key={at}>
              {(busy || outcomes.length > 1) && (
                <p className="section-title wrap-anywhere">{visible(outcome.title)}</p>
              )}
              {'report' in outcome ? (
                <ImportSummary report={outcome.report} />
              ) : (
                <p role="alert">
                  <ErrorText error={outcome.error} />{' '}
                  <button type="button" className="link" onClick={() => retry(outcome)}>
                    Try again
                  </button>
                </p>
              )}
            </div>
          ))}
          {busy ? (
            <label className="flex flex-wrap items-center gap-x-3">
              {STAGES[progress.stage]}
              <progress
                className="w-64 max-w-full"
                value={progress.stage === 'storing' ? undefined : progress.share}
              />
              {progress.stage !== 'storing' && <span aria-hidden>{formatPercent(progress.share, 0)}</span>}
            </label>
          ) : (
            release &&
            (dropped.length > 0 || reports.some(({ newRuns }) => newRuns > 0)) && (
              <PoliciesInForce key={release.id} dropped={dropped} />
            )
          )}
        </div>
        {busy && progress.runs.length > 0 && <RunNames label="The first runs read" runs={progress.runs} />}
      </div>
      <button type="button" className="button" onClick={busy ? cancel : dismiss}>
        {busy ? 'Cancel' : 'Dismiss'}
      </button>
    </section>
  );
}
