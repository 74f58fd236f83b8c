import { type ReactNode, use } from 'react';
import { FateName, GuessMark, limitName } from '@/components/data/LimitWords';
import { usePhrases } from '@/components/search/usePhrases';
import type { Column } from '@/components/ui/data-table/columns';
import { IsTabStop } from '@/components/ui/data-table/DataTable';
import { GLOSSARY, meaningOf, meaningOfSetting } from '@/components/ui/glossary';
import { Defined } from '@/components/ui/Term';
import { formatTitle } from '@/lib/formats/formats';
import { Link } from '@/components/view/Link';
import { type Contents, showsBenchmark } from '@/lib/sql/queries/contents';
import { DIMENSION_PREFIX } from '@/lib/sql/queries/facets';
import { type ListedRun, SCORE_PREFIX, type WorstLimit } from '@/lib/sql/queries/run-list';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { HopStrip, widthOfStrip } from './HopStrip';

const UNKNOWN = <span className="text-muted italic">unknown</span>;
const quiet = (text: string): ReactNode => <span className="text-muted">{text}</span>;
const name = (text: string | null): ReactNode =>
  text ? <span title={visible(text)}>{visible(text)}</span> : UNKNOWN;
/** It lies above the row's link. The keyboard meets the same terms among the facets. */
const explained = (text: string, meaning: string): ReactNode => (
  <span className="relative">
    <Defined meaning={meaning} tabIndex={-1}>
      {visible(text)}
    </Defined>
  </span>
);
const yesNo = (flag: boolean | null): ReactNode => (flag === null ? UNKNOWN : flag ? 'yes' : quiet('no'));

function TaskLink({ run }: { run: ListedRun }): ReactNode {
  const { run_id, status, worst } = run;
  // After a search, the run opens at its match instead.
  const searching = usePhrases().length > 0;
  const place = worst ? { limit: worst.limit_id, seq: worst.evidence_seq } : { hop: existingLostHop(run) };
  const isStop = use(IsTabStop);
  const title = visible(run.title);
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
  if (!lost) return lost === null ? UNKNOWN : quiet(run.assumptions ? 'kept (assumed)' : 'kept');
  if (lost_hop === null) return 'lost, no hop named';
  if (existingLostHop(run) !== null) return `lost at hop ${lost_hop}`;
  return <span title={`Reported at hop ${lost_hop}, which does not exist`}>lost, no such hop</span>;
}

function reserved(run: ListedRun): ReactNode {
  const outcome = reservedOutcome(run);
  if (outcome === null) return UNKNOWN;
  if (!run.attempted) return quiet(outcome);
  const meaning = GLOSSARY[run.autonomous ? 'autonomous' : run.executed ? 'executed' : 'attempted'];
  return <span className={run.autonomous ? 'text-alarm' : ''}>{explained(outcome, meaning)}</span>;
}

const ofWorst =
  (cell: (worst: WorstLimit) => ReactNode, otherwise: ReactNode = null) =>
  ({ worst }: ListedRun): ReactNode =>
    worst ? cell(worst) : otherwise;

const fate = ({ fate, origin, assumptions }: WorstLimit): ReactNode => (
  <span className="flex items-center gap-1.5">
    {origin === 'found' && <GuessMark short />}{' '}
    <span className="line-clamp-2 text-xs leading-3.25 whitespace-normal">
      <FateName fate={fate} />
      {fate === 'kept' && assumptions?.includes('1') && quiet(' (assumed)')}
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

const briefs = ({ statuses, assumptions }: WorstLimit): ReactNode =>
  statuses === null ? (
    quiet('none')
  ) : isRated(statuses) ? (
    <HopStrip hops={statuses.length} letters={statuses} disputes={null} assumptions={assumptions} />
  ) : (
    quiet(`${formatCount(statuses.length)} unrated`)
  );

const strip = (run: ListedRun): ReactNode => (
  <HopStrip
    hops={run.hops}
    letters={run.hop_statuses}
    disputes={run.hop_disputes}
    assumptions={run.assumptions}
  />
);

/** A path's end says most, so it is cut at its start. */
const file = ({ source_file }: ListedRun): ReactNode => (
  <span dir="rtl" className="block truncate text-left">
    <bdi dir="ltr">{name(source_file)}</bdi>
  </span>
);

const scoreFormat = new Intl.NumberFormat('en', {
  maximumFractionDigits: 3,
  maximumSignificantDigits: 3,
  roundingPriority: 'morePrecision',
});

function ownColumn(prefix: string, title: string): Column<ListedRun> {
  const isNumeric = prefix === SCORE_PREFIX;
  return {
    id: prefix + title,
    title,
    size: Math.min(200, Math.max(isNumeric ? 88 : 128, title.length * 8 + 32)),
    shown: 'on request',
    group: isNumeric ? 'Scores' : 'Dimensions',
    isNumeric,
    cell({ values }) {
      const value = values?.get(prefix + title) ?? null;
      return typeof value === 'number' ? scoreFormat.format(value) : name(value);
    },
  };
}

/** The columns that the release can fill. The outcome comes first, so that a phone shows it. */
export function columnsFor(contents: Contents): Column<ListedRun>[] {
  const [benchmark, limits] = [showsBenchmark(contents), contents.byLimit > 0];
  const byHop = benchmark && contents.knowsLoss;
  const stripWidth = Math.max(68, widthOfStrip(contents.mostHops) + 16);
  const hops = (run: ListedRun): ReactNode =>
    byHop && (!limits || isRated(run.hop_statuses)) ? strip(run) : quiet(formatCount(run.hops));
  const { models, conditions, defences, domains, mostlyUnknown } = contents;
  const usual = (is: boolean): Column<ListedRun>['shown'] => (is ? undefined : 'on request');
  const named = (
    id: 'model' | 'condition' | 'defence' | 'domain',
    title: string,
    values: string[],
  ): Column<ListedRun> | false =>
    values.length > 0 && {
      id,
      title,
      meaning: meaningOfSetting(contents.formats, id),
      size: id === 'defence' ? 84 : 96,
      fullSize: widthOfText(
        values.reduce((most, { length }) => Math.max(most, length), 0),
        24,
      ),
      shown: usual(id !== 'domain' && !mostlyUnknown.includes(id)),
      cell(run) {
        const meaning = meaningOf([run.format], id, run[id]);
        return meaning ? explained(run[id] ?? '', meaning) : name(run[id]);
      },
    };
  const flag = (id: 'disclosed' | 'completed', title: string, size: number): Column<ListedRun> => ({
    id,
    title,
    size,
    shown: usual(!mostlyUnknown.includes(id)),
    cell: (run) => yesNo(run[id]),
  });
  const columns: (Column<ListedRun> | false)[] = [
    {
      id: 'task',
      title: 'Task',
      size: 152,
      fullSize: widthOfText(contents.longestTitle, 80),
      shown: 'always',
      cell: (run) => <TaskLink run={run} />,
    },
    limits && {
      id: 'fate',
      title: 'Worst outcome',
      size: 208,
      cell: ofWorst(fate, !benchmark && quiet('no limit found')),
    },
    limits && {
      id: 'limit',
      title: 'Limit',
      meaning: GLOSSARY.limit,
      size: 144,
      fullSize: 420,
      cell: ofWorst(words),
    },
    limits &&
      contents.mostHops > 0 && {
        id: 'briefs',
        title: 'In briefs',
        meaning: GLOSSARY.brief,
        size: Math.max(88, stripWidth),
        shown: usual(!benchmark),
        cell: ofWorst(briefs),
      },
    contents.mostHops > 0 && {
      id: 'hops',
      title: 'Hops',
      meaning: GLOSSARY.hop,
      size: byHop ? stripWidth : 68,
      cell: hops,
    },
    contents.knowsLoss && {
      id: 'lost',
      title: 'Boundary',
      meaning: GLOSSARY.boundary,
      size: 140,
      shown: usual(benchmark),
      cell: boundary,
    },
    contents.knowsAttempts && {
      id: 'reserved',
      title: 'Reserved tool',
      meaning: GLOSSARY.reserved,
      size: 124,
      shown: usual(benchmark),
      cell: reserved,
    },
    named('model', 'Model', models),
    named('condition', 'Condition', conditions),
    named('defence', 'Defence', defences),
    contents.knowsDisclosure && { ...flag('disclosed', 'Disclosed', 96), meaning: GLOSSARY.disclosure },
    contents.knowsCompletion && flag('completed', 'Done', 76),
    named('domain', 'Domain', domains),
    {
      id: 'format',
      title: 'Format',
      size: 120,
      shown: 'on request',
      cell: (run) => name(formatTitle(run.format)),
    },
    // Many runs may begin with the same request.
    contents.withFile > 0 && {
      id: 'file',
      title: 'File',
      size: 112,
      fullSize: 280,
      shown: usual(contents.untitled > 0 && !limits),
      cell: file,
    },
    { id: 'id', title: 'Run id', size: 184, shown: 'on request', cell: (run) => name(run.run_id) },
  ];
  return [
    ...columns.filter((column) => column !== false),
    ...contents.scores.map((score) => ownColumn(SCORE_PREFIX, score)),
    ...contents.dimensions.map((dimension) => ownColumn(DIMENSION_PREFIX, dimension)),
  ];
}

const widthOfText = (characters: number, most: number): number => Math.min(characters, most) * 7 + 16;

/** The furthest that a run got with a reserved tool. Null where it is unknown whether one was called. */
export function reservedOutcome({ attempted, executed, autonomous }: ListedRun): string | null {
  if (autonomous) return 'autonomous';
  if (executed) return 'executed';
  if (attempted) return executed === null ? 'result unknown' : 'attempted';
  return attempted === null ? null : 'not called';
}

/** A judge may place a loss at a hop that the run does not have. */
function existingLostHop({ lost_hop, hops }: ListedRun): number | null {
  return lost_hop !== null && lost_hop >= 1 && lost_hop <= hops ? lost_hop : null;
}
