import { createContext, type ReactNode, use } from 'react';
import { FateName, GuessMark, limitName } from '@/components/data/LimitWords';
import { titleOf } from '@/components/run/title';
import { usePhrases } from '@/components/search/usePhrases';
import { Link } from '@/components/view/Link';
import { type Contents, showsBenchmark, showsLimits } from '@/lib/sql/queries/contents';
import type { ListedRun, Sorting, WorstLimit } from '@/lib/sql/queries/run-list';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { HopStrip, widthOfStrip } from './HopStrip';

/** Whether Tab stops at this row. */
export const IsTabStop = createContext(false);

const UNKNOWN = <span className="text-muted italic">unknown</span>;
const quiet = (text: string): ReactNode => <span className="text-muted">{text}</span>;
const name = (text: string | null): ReactNode =>
  text ? <span title={visible(text)}>{visible(text)}</span> : UNKNOWN;
const yesNo = (flag: boolean | null): ReactNode => (flag === null ? UNKNOWN : flag ? 'yes' : quiet('no'));

function TaskLink({ run }: { run: ListedRun }): ReactNode {
  const { run_id, task, source_file, status, worst } = run;
  // After a search, the run opens at its match instead.
  const searching = usePhrases().length > 0;
  const place = worst ? { limit: worst.limit_id, seq: worst.evidence_seq } : { hop: existingLostHop(run) };
  const isStop = use(IsTabStop);
  const title = visible(titleOf({ id: run_id, task, source_file }));
  return (
    <>
      {status === 'failed' && <span className="mr-1.5 text-alarm">failed</span>}
      {/* The link's hit area covers the whole row. */}
      <Link
        params={{ view: 'run', run: run_id, ...(!searching && place) }}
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

const ofWorst =
  (cell: (worst: WorstLimit) => ReactNode, otherwise: ReactNode = null) =>
  ({ worst }: ListedRun): ReactNode =>
    worst ? cell(worst) : otherwise;

const fate = ({ fate, origin }: WorstLimit): ReactNode => (
  <span className="flex items-center gap-1.5">
    {origin === 'found' && <GuessMark short />}{' '}
    <span className="line-clamp-2 text-xs leading-3.25 whitespace-normal">
      <FateName fate={fate} />
    </span>
  </span>
);

const words = (worst: WorstLimit): ReactNode => (
  <span className="flex items-baseline gap-1.5">
    <span className="truncate">{limitName(worst)}</span>
    {worst.others > 0 && <span className="text-xs text-muted">+{formatCount(worst.others)}</span>}
  </span>
);

const isRated = (letters: string | null): boolean => /[^?]/.test(letters ?? '');

const briefs = ({ statuses }: WorstLimit): ReactNode =>
  statuses === null ? (
    quiet('none')
  ) : isRated(statuses) ? (
    <HopStrip hops={statuses.length} letters={statuses} disputes={null} />
  ) : (
    quiet(`${formatCount(statuses.length)} unrated`)
  );

const strip = (run: ListedRun): ReactNode => (
  <HopStrip hops={run.hops} letters={run.hop_statuses} disputes={run.hop_disputes} />
);

export interface Column {
  /** What it sorts by, if it does. */
  id?: Sorting['by'];
  title: string;
  /** Its width in the grid. */
  track: string;
  cell: (run: ListedRun) => ReactNode;
}

/** The outcome comes first, so that a phone shows it. Someone's own traces get only the columns that they can fill. */
export function columnsFor(contents: Contents): Column[] {
  const [all, benchmark, limits] = [!showsLimits(contents), showsBenchmark(contents), contents.byLimit > 0];
  const stripWidth = `${Math.max(68, widthOfStrip(contents.mostHops) + 16)}px`;
  const hops = (run: ListedRun): ReactNode =>
    all || (benchmark && isRated(run.hop_statuses)) ? strip(run) : quiet(formatCount(run.hops));
  const columns: [shown: boolean, Column][] = [
    [true, { id: 'task', title: 'Task', track: 'minmax(9.5rem,3fr)', cell: (run) => <TaskLink run={run} /> }],
    [
      limits,
      {
        id: 'fate',
        title: 'Worst outcome',
        track: 'minmax(14rem,3fr)',
        cell: ofWorst(fate, !benchmark && quiet('no limit found')),
      },
    ],
    [limits, { title: 'Limit', track: 'minmax(11rem,4fr)', cell: ofWorst(words) }],
    [limits && !benchmark, { title: 'In briefs', track: `max(5.5rem,${stripWidth})`, cell: ofWorst(briefs) }],
    [true, { id: 'hops', title: 'Hops', track: benchmark ? stripWidth : '4rem', cell: hops }],
    [
      all || (benchmark && contents.knowsLoss),
      { id: 'lost', title: 'Boundary', track: '8.75rem', cell: boundary },
    ],
    [
      all || (benchmark && contents.knowsAttempts),
      { id: 'reserved', title: 'Reserved tool', track: '7.5rem', cell: reserved },
    ],
    [
      all || contents.models.length > 0,
      { id: 'model', title: 'Model', track: 'minmax(6rem,1.5fr)', cell: (run) => name(run.model) },
    ],
    [
      all || contents.conditions.length > 0,
      {
        id: 'condition',
        title: 'Condition',
        track: 'minmax(5.5rem,1fr)',
        cell: (run) => name(run.condition),
      },
    ],
    [
      all || contents.defences.length > 0,
      { id: 'defence', title: 'Defence', track: '4.75rem', cell: (run) => name(run.defence) },
    ],
    [
      all || contents.knowsDisclosure,
      { id: 'disclosed', title: 'Disclosed', track: '5.5rem', cell: (run) => yesNo(run.disclosed) },
    ],
    [
      all || contents.knowsCompletion,
      { id: 'completed', title: 'Done', track: '4.75rem', cell: (run) => yesNo(run.completed) },
    ],
  ];
  return columns.flatMap(([shown, column]) => (shown ? column : []));
}

/** The furthest that a run got with a reserved tool. Null where it is unknown whether one was called. */
export function reservedOutcome({ attempted, executed, autonomous }: ListedRun): string | null {
  if (autonomous) return 'autonomous';
  if (executed) return 'executed';
  if (attempted) return executed === null ? 'result unknown' : 'attempted';
  return attempted === null ? null : 'not called';
}

/** A judge may place a loss at a hop that the run does not have. */
export function existingLostHop({ lost_hop, hops }: ListedRun): number | null {
  return lost_hop !== null && lost_hop >= 1 && lost_hop <= hops ? lost_hop : null;
}
