import { type ReactNode, useState } from 'react';
import { useKeys } from '@/components/keys/useKeys';
import { useRun } from '@/components/run/context';
import { setParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import { countOf, formatCount } from '@/lib/text/numbers';
import { Filters, NO_FILTER } from './Filters';
import { Find } from './Find';
import { RowList } from './RowList';
import { type Nesting, useGrouping, useNesting, useRows } from './useRows';
import { useSearchedEvents } from './useSearchedEvents';

const TOGGLE = 'button px-2 aria-pressed:border-accent aria-pressed:bg-selected aria-expanded:bg-selected';

/** It fills its parent, and scrolls by itself. The URL holds `find`, `agent`, `kind`, `about` and `source`. */
export function Transcript(): ReactNode {
  // React can pause only between components, and in a long run each step is a task's worth of work.
  return <NestedTranscript nesting={useNesting()} />;
}

function NestedTranscript({ nesting }: { nesting: Nesting }): ReactNode {
  return <GroupedTranscript nesting={useGrouping(nesting)} />;
}

function GroupedTranscript({ nesting }: { nesting: Nesting }): ReactNode {
  const { run, reading } = useRun();
  const { find: sought, source } = useParams(RUN);
  const rows = useRows(nesting);
  const searched = useSearchedEvents();
  const { passing, isFolded, foldAll } = rows;
  const [showsFilters, setShowsFilters] = useState(passing !== null);
  const toggleSource = (): void => setParams({ source: source ? null : 1 }, { replace: true });
  useKeys([
    { key: 's', does: 'Show the source, or render it', press: toggleSource },
    { key: 'c', does: 'Fold or unfold all sub-agents', press: () => foldAll(!isFolded) },
  ]);

  return (
    <section aria-label="Transcript" className="flex h-full max-h-screen min-h-0 flex-col">
      <h2 className="sr-only">Transcript</h2>
      <div className="flex flex-wrap items-center gap-1.5 border-b py-1 text-xs">
        <Find sought={sought} searched={searched} passing={passing}>
          {passing && `${formatCount(passing.length)} of `}
          {countOf(run.events.length, 'event')}
        </Find>
        {passing && (
          <button type="button" className="link py-1" onClick={() => setParams(NO_FILTER, { replace: true })}>
            Clear filter
          </button>
        )}
        <button
          type="button"
          className={TOGGLE}
          aria-expanded={showsFilters}
          onClick={() => setShowsFilters(!showsFilters)}
        >
          Filter
        </button>
        {reading.hops.length > 0 && !passing && (
          <button
            type="button"
            className={TOGGLE}
            title="Fold all sub-agents (c)"
            aria-keyshortcuts="c"
            aria-pressed={isFolded}
            onClick={() => foldAll(!isFolded)}
          >
            Fold
          </button>
        )}
        <button
          type="button"
          className={TOGGLE}
          title="Show each text as it was recorded (s)"
          aria-keyshortcuts="s"
          aria-pressed={source}
          onClick={toggleSource}
        >
          Source
        </button>
        {showsFilters && (
          <div className="flex w-full flex-wrap gap-x-3 gap-y-1.5 [&_select]:max-w-36">
            <Filters />
          </div>
        )}
      </div>
      <RowList {...rows} sought={sought} />
    </section>
  );
}
