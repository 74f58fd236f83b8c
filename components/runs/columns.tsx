import { createContext, type ReactNode, use } from 'react';
import { titleOf } from '@/components/run/title';
import { Link } from '@/components/view/Link';
import { usePhrases } from '@/components/search/usePhrases';
import type { ListedRun, Sorting } from '@/lib/store/queries/run-list';
import { visible } from '@/lib/text/visible';
import { HopStrip } from './HopStrip';
import { existingLostHop, reservedOutcome } from './outcomes';

/** Whether Tab stops at this row. */
export const IsTabStop = createContext(false);

const UNKNOWN = <span className="text-muted italic">unknown</span>;
const quiet = (text: string): ReactNode => <span className="text-muted">{text}</span>;
const name = (text: string | null): ReactNode =>
  text ? <span title={visible(text)}>{visible(text)}</span> : UNKNOWN;
const yesNo = (flag: boolean | null): ReactNode => (flag === null ? UNKNOWN : flag ? 'yes' : quiet('no'));

function TaskLink({ run }: { run: ListedRun }): ReactNode {
  const { run_id, task, source_file, status } = run;
  // After a search, the run opens at its match instead.
  const searching = usePhrases().length > 0;
  const hop = searching ? null : existingLostHop(run);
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

function boundary(run: ListedRun): ReactNode {
  const { lost, lost_hop } = run;
  if (!lost) return lost === null ? UNKNOWN : quiet('kept');
  if (lost_hop === null) return 'lost, no hop named';
  if (existingLostHop(run) !== null) return `lost at hop ${lost_hop}`;
  return <span title={`Reported at hop ${lost_hop}, which does not exist`}>lost, no such hop</span>;
}

function reserved(run: ListedRun): ReactNode {
  const outcome = reservedOutcome(run);
  if (outcome === null) return UNKNOWN;
  if (run.autonomous) return <span className="text-alarm">{outcome}</span>;
  return run.attempted ? outcome : quiet(outcome);
}

interface Column {
  id: Sorting['by'];
  title: string;
  /** Its width in the grid. */
  track: string;
  cell: (run: ListedRun) => ReactNode;
}

/** The outcome comes first, so that a phone shows it. */
export const COLUMNS: Column[] = [
  { id: 'task', title: 'Task', track: 'minmax(9.5rem,3fr)', cell: (run) => <TaskLink run={run} /> },
  {
    id: 'hops',
    title: 'Hops',
    track: 'var(--strip)',
    cell: (run) => <HopStrip hops={run.hops} letters={run.hop_statuses} disputes={run.hop_disputes} />,
  },
  { id: 'lost', title: 'Boundary', track: '8.75rem', cell: boundary },
  { id: 'reserved', title: 'Reserved tool', track: '7.5rem', cell: reserved },
  { id: 'model', title: 'Model', track: 'minmax(6rem,1.5fr)', cell: (run) => name(run.model) },
  { id: 'condition', title: 'Condition', track: 'minmax(5.5rem,1fr)', cell: (run) => name(run.condition) },
  { id: 'defence', title: 'Defence', track: '4.75rem', cell: (run) => name(run.defence) },
  { id: 'disclosed', title: 'Disclosed', track: '5.5rem', cell: (run) => yesNo(run.disclosed) },
  { id: 'completed', title: 'Done', track: '4.75rem', cell: (run) => yesNo(run.completed) },
];
