import { type ReactNode, useMemo } from 'react';
import { download } from '@/components/ui/download';
import { setParams, useParams } from '@/components/view/location';
import { shown } from '@/lib/text/visible';
import { jsonText } from '@/lib/model/passages';
import { useRun } from './context';
import { TraceText } from './text/TraceText';

/** What the file said. It is turned into text only once it is opened. */
export function RawRecord(): ReactNode {
  const { run } = useRun();
  const open = useParams().has('raw');
  // A run that was written in Hoplens's own format is its own record.
  const text = useMemo(() => (open ? jsonText(run.raw ?? run, 2) : ''), [open, run]);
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
          onClick={() => download('raw-record.json', 'application/json', text || jsonText(run.raw ?? run, 2))}
        >
          JSON
        </button>
      </div>
      {open && (
        <div role="group" aria-label="JSON" tabIndex={0} className="max-h-[75vh] overflow-y-auto bg-wash p-3">
          <TraceText text={text} limit={16_000} code />
        </div>
      )}
    </section>
  );
}
