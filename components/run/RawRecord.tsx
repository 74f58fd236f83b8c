import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { ErrorText, Loading } from '@/components/ui/Notice';
import { TryAgain } from '@/components/ui/TryAgain';
import { setParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { readRawRecord, type RunSource } from '@/lib/release/browser/run-reader';
import { shown } from '@/lib/text/visible';
import { jsonText } from '@/lib/model/passages';
import { useRun } from './context';
import { TraceText } from './text/TraceText';

/** What the file said. It is kept apart from the run, and read only once it is asked for. */
export function RawRecord({ source }: { source: RunSource }): ReactNode {
  const { run } = useRun();
  const open = useParams(RUN).raw;
  const {
    data: text,
    error,
    refetch,
  } = useQuery({
    queryKey: [
      'raw record',
      'run' in source ? source.run : [source.release.version, source.release.workVersion, source.id],
    ],
    // A run that was written in Hoplens's own format is its own record.
    queryFn: async () => jsonText((await readRawRecord(source)) ?? run, 2),
    enabled: open,
    meta: { runs: [run.id] },
    gcTime: 0,
  });
  const save = async (): Promise<void> => {
    // A live run may have grown since it was last open.
    const json = open && text !== undefined ? text : (await refetch()).data;
    if (json !== undefined) download('raw-record.json', 'application/json', json);
  };
  return (
    <section aria-label="Raw record">
      <div className="flex flex-wrap items-baseline gap-x-3 border-b pb-1 text-xs">
        <h2>
          <button
            type="button"
            className="section-title py-1"
            aria-expanded={open}
            onClick={() => setParams({ raw: open ? null : 1 }, { replace: true })}
          >
            <span aria-hidden>{open ? '▾' : '▸'}</span> Raw record
          </button>
        </h2>
        <span className="min-w-0 flex-1 wrap-anywhere text-muted">
          {shown(run.format)} · {shown(run.source_file ?? run.id, 200)}
        </span>
        <button
          type="button"
          className="link py-1"
          aria-label="Download JSON: Raw record"
          onClick={() => void save()}
        >
          JSON
        </button>
      </div>
      {error && (
        <p role="alert">
          The raw record could not be read. <ErrorText error={error} /> <TryAgain />
        </p>
      )}
      {open && !error && text === undefined && <Loading>Reading the raw record…</Loading>}
      {open && text !== undefined && (
        <div role="group" aria-label="JSON" tabIndex={0} className="max-h-[75vh] overflow-y-auto bg-wash p-3">
          <TraceText text={text} limit={16_000} code />
        </div>
      )}
    </section>
  );
}
