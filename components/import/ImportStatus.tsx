import type { ReactNode } from 'react';
import { ErrorText } from '@/components/ui/Notice';
import type { Progress } from '@/lib/store/ingest/intake';
import { formatPercent } from '@/lib/text/numbers';
import { ImportSummary } from './ImportSummary';
import { UnfinishedImports } from './UnfinishedImports';
import { type Importing, useImportProgress } from './useImport';

const STAGES: Record<Progress['stage'], string> = {
  reading: 'Reading files',
  analysing: 'Analysing runs',
  storing: 'Storing',
};

export function ImportStatus({ importing }: { importing: Importing }): ReactNode {
  return (
    <>
      <UnfinishedImports importing={importing} />
      <LatestImport importing={importing} />
    </>
  );
}

/** An import's progress, and then its report. */
function LatestImport({ importing }: { importing: Importing }): ReactNode {
  const { latest, cancel } = importing;
  const progress = useImportProgress();
  if (latest.isIdle) return null;

  return (
    <section
      aria-label="Import"
      className="flex items-start gap-4 border-l-2 border-accent bg-wash px-4 py-2 print:hidden"
    >
      <div className="min-w-0 flex-1 py-1" role={latest.isError ? 'alert' : 'status'}>
        {latest.isPending && (
          <label className="flex flex-wrap items-center gap-x-3">
            {STAGES[progress.stage]}
            <progress
              className="w-64 max-w-full"
              value={progress.stage === 'storing' ? undefined : progress.share}
            />
            {progress.stage !== 'storing' && <span aria-hidden>{formatPercent(progress.share, 0)}</span>}
          </label>
        )}
        {latest.isError && (
          <p>
            <ErrorText error={latest.error} />{' '}
            <button type="button" className="link" onClick={() => latest.mutate(latest.variables)}>
              Try again
            </button>
          </p>
        )}
        {latest.isSuccess && <ImportSummary report={latest.data} />}
      </div>
      <button type="button" className="button" onClick={latest.isPending ? cancel : latest.reset}>
        {latest.isPending ? 'Cancel' : 'Dismiss'}
      </button>
    </section>
  );
}
