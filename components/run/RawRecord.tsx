import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { download } from '@/components/ui/download';
import { ErrorText, Loading, TryAgain } from '@/components/ui/Notice';
import { readRawRecord, type RunSource } from '@/lib/release/browser/run-reader';
import { formatCount } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';
import { useRun } from './context';
import { TraceText } from './text/TraceText';

/** A larger record would hold up the page as it is decoded, so only its start is shown. */
const MOST_BYTES = 10_000_000;
const START = 16_000;

/** What the file said. It is kept apart from the run, and read only once it is asked for. */
export function RawRecord({ source }: { source: RunSource }): ReactNode {
  const { run } = useRun();
  const { data: record, error } = useQuery({
    queryKey: [
      'raw record',
      'run' in source ? source.run : [source.release.version, source.release.workVersion, source.id],
    ],
    async queryFn() {
      const file = await readRawRecord(source);
      const isWhole = file.size <= MOST_BYTES;
      return { file, isWhole, text: await (isWhole ? file : file.slice(0, START)).text() };
    },
    meta: { runs: [run.id] },
    gcTime: 0,
  });
  return (
    <section aria-label="Raw record" className="flex h-full flex-col">
      <div className="flex flex-wrap items-baseline gap-x-3 py-0.5 text-xs">
        <span className="min-w-0 flex-1 wrap-anywhere text-muted">
          {shown(run.format)} · {shown(run.source_file ?? run.id, 200)}
        </span>
        <button
          type="button"
          className="link py-1"
          aria-label="Download JSON: Raw record"
          disabled={!record}
          onClick={() => record && download('raw-record.json', 'application/json', record.file)}
        >
          JSON
        </button>
      </div>
      {error && (
        <p role="alert">
          The raw record could not be read. <ErrorText error={error} /> <TryAgain />
        </p>
      )}
      {!error && !record && <Loading>Reading the raw record…</Loading>}
      {record?.isWhole === false && (
        <p className="pb-1 text-xs">
          This is only its start. Download the JSON for all {formatCount(Math.round(record.file.size / 1e6))}{' '}
          MB.
        </p>
      )}
      {record && (
        <div role="group" aria-label="JSON" tabIndex={0} className="min-h-0 overflow-y-auto bg-wash p-3">
          <TraceText text={record.text} limit={START} lines={record.isWhole ? undefined : START} code />
        </div>
      )}
    </section>
  );
}
