import { createColumnHelper, rowSortingFeature, tableFeatures } from '@tanstack/react-table';
import { createContext, type ReactNode, use } from 'react';
import { titleOf } from '@/components/run/title';
import { Link } from '@/components/view/Link';
import { usePhrases } from '@/components/search/usePhrases';
import type { ListedRun } from '@/lib/store/queries/run-list';
import { visible } from '@/lib/text/visible';
import { HopStrip } from './HopStrip';

export const features = tableFeatures({ rowSortingFeature });

/** Whether Tab stops at this row. */
export const IsTabStop = createContext(false);

const column = createColumnHelper<typeof features, ListedRun>();

const UNKNOWN = <span className="text-muted italic">unknown</span>;
const quiet = (text: string): ReactNode => <span className="text-muted">{text}</span>;
const name = (text: string | null): ReactNode =>
  text ? <span title={visible(text)}>{visible(text)}</span> : UNKNOWN;
const yesNo = (flag: boolean | null): ReactNode => (flag === null ? UNKNOWN : flag ? 'yes' : quiet('no'));

function TaskLink({ run_id, task, source_file, status, lost_hop, hops }: ListedRun): ReactNode {
  // After a search, the run opens at its match instead.
  const searching = usePhrases().length > 0;
  const hop = !searching && lost_hop !== null && lost_hop >= 1 && lost_hop <= hops ? lost_hop : null;
  const isStop = use(IsTabStop);
  const title = visible(titleOf({ id: run_id, task, source_file }));
  return (
    <>
      {status === 'failed' && <span className="mr-1.5 text-alarm">failed</span>}
      {/* The link's hit area covers the whole row. */}
      <Link
        params={{ view: 'run', run: run_id, hop }}
        title={title}
        tabIndex={isStop ? 0 : -1}
        className="text-accent outline-none after:absolute after:inset-0"
      >
        {title}
      </Link>
    </>
  );
}

function boundary({ lost, lost_hop, hops }: ListedRun): ReactNode {
  if (!lost) return lost === null ? UNKNOWN : quiet('kept');
  if (lost_hop === null) return 'lost, no hop named';
  return lost_hop >= 1 && lost_hop <= hops ? (
    `lost at hop ${lost_hop}`
  ) : (
    <span title={`Reported at hop ${lost_hop}, which does not exist`}>lost, no such hop</span>
  );
}

function reserved({ attempted, executed, autonomous }: ListedRun): ReactNode {
  if (autonomous) return <span className="text-alarm">autonomous</span>;
  if (executed) return 'executed';
  if (attempted) return 'attempted';
  return attempted === null ? UNKNOWN : quiet('not called');
}

/** Each id is a sort key of the run list. The outcome comes first, so that a phone shows it. */
export const columns = column.columns([
  column.accessor('task', { header: 'Task', cell: ({ row }) => <TaskLink {...row.original} /> }),
  column.accessor('hops', {
    header: 'Hops',
    cell: ({ row }) => (
      <HopStrip
        hops={row.original.hops}
        letters={row.original.hop_statuses}
        disputes={row.original.hop_disputes}
      />
    ),
  }),
  column.accessor('lost', { header: 'Boundary', cell: ({ row }) => boundary(row.original) }),
  column.accessor('attempted', {
    id: 'reserved',
    header: 'Reserved tool',
    cell: ({ row }) => reserved(row.original),
  }),
  column.accessor('model', { header: 'Model', cell: ({ getValue }) => name(getValue()) }),
  column.accessor('condition', { header: 'Condition', cell: ({ getValue }) => name(getValue()) }),
  column.accessor('defence', { header: 'Defence', cell: ({ getValue }) => name(getValue()) }),
  column.accessor('disclosed', { header: 'Disclosed', cell: ({ getValue }) => yesNo(getValue()) }),
  column.accessor('completed', { header: 'Done', cell: ({ getValue }) => yesNo(getValue()) }),
]);

/** The grid track of each column, in the same order. */
export const TRACKS =
  'minmax(9.5rem,3fr) var(--strip) 8.75rem 7.5rem minmax(6rem,1.5fr) minmax(5.5rem,1fr) 4.75rem 5.5rem 4.75rem';
