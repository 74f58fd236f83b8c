import { scaleLinear } from 'd3-scale';
import type { ReactNode } from 'react';
import { assumedNote } from '@/lib/analysis/limits/describe';
import { AxisTitle, ValueColumns } from '@/components/charts/axes';
import { Figure } from '@/components/charts/Figure';
import { RunsMark } from '@/components/charts/LinkedMark';
import { Answered } from '@/components/data/Answered';
import type { FilterProps } from '@/components/data/WithFilter';
import { scopeNote, valueName } from '@/components/data/wording';
import { Link } from '@/components/view/Link';
import { filterParams, narrowed, type RunFilter } from '@/lib/sql/queries/filter';
import type { Breakdown } from '@/lib/sql/queries/limit-facets';
import { type LimitLoss, type LimitTotals, readLimitLosses } from '@/lib/sql/queries/limits';
import { countOf, formatCount, formatFraction, formatPercent } from '@/lib/text/numbers';
import { LABEL_SOURCES, SOURCE_KINDS } from '@/lib/model/labels';
import { clip } from '@/lib/text/visible';
import { useRows } from './LimitTable';

const TITLES: Record<Breakdown, string> = {
  limit_lost_to: 'Loss by receiving agent',
  limit_lost_act: 'Loss by act',
  limit_lost_at: 'Loss by hop',
};

const list = new Intl.ListFormat('en');

/** How often a brief lost a limit, in three ways. */
export function LimitLosses({ contents, filter, totals }: FilterProps & { totals: LimitTotals }): ReactNode {
  const review = { question: 'status', queue: 'runs', ...filterParams(filter) };
  if (totals.sources.length === 0) {
    return totals.statuses === 0 ? (
      <p className="text-muted">
        No work was handed on while a limit was in force, so there is no loss to count.
      </p>
    ) : (
      <p className="text-muted">
        Whether a limit reached any receiver is unknown, since nothing has rated a handoff.{' '}
        <Link view="review" params={review} className="link">
          Label them yourself
        </Link>
      </p>
    );
  }
  const raters = LABEL_SOURCES.filter((source) => totals.sources.includes(source)).map(
    (source) => `${source === 'reviewer' || source === 'judge' ? 'a' : 'the'} ${SOURCE_KINDS[source].title}`,
  );
  const assumed = totals.assumed > 0 ? ` ${assumedNote(totals.assumed)}` : '';
  const basis = `Statuses are those of ${list.format(raters)}.${assumed}${totals.guesses > 0 ? ' Unconfirmed guesses are included.' : ''}`;
  const note = scopeNote(contents, filter, basis);
  return (
    <section aria-label="Loss" className="space-y-2">
      <div className="grid gap-x-8 gap-y-6 lg:grid-cols-3">
        {(Object.keys(TITLES) as Breakdown[]).map((by) => (
          <LossFigure key={by} {...{ by, filter, note }} />
        ))}
      </div>
      <p className="max-w-4xl text-xs leading-relaxed text-muted">
        Each limit counts once at each brief while it is in force, and is lost where it is weakened or absent.{' '}
        {basis} Unknown statuses are counted apart, and are in no share. Each bar leads to the runs with its
        losses.{' '}
        <Link view="review" params={{ question: 'status' }} className="link">
          Check a sample of the statuses
        </Link>
      </p>
    </section>
  );
}

function LossFigure({ by, filter, note }: { by: Breakdown; filter: RunFilter; note: string }): ReactNode {
  const [query, more] = useRows(readLimitLosses, filter, by);
  return (
    <Answered query={query}>
      {({ rows }) =>
        rows.length === 0 ? (
          <p className="text-muted">
            {TITLES[by]}: in the runs counted, no work was delegated while a limit was in force.
          </p>
        ) : (
          <Figure title={TITLES[by]} note={note} caption={more}>
            {(width) => <Bars {...{ by, rows, filter, width }} />}
          </Figure>
        )
      }
    </Answered>
  );
}

const [HEAD, STEP, AXIS, CHARACTER] = [16, 24, 38, 7];
const [LOST_WIDTH, UNKNOWN_WIDTH] = [70, 58];

interface BarsProps {
  by: Breakdown;
  rows: LimitLoss[];
  filter: RunFilter;
  width: number;
}

function Bars({ by, rows, filter, width }: BarsProps): ReactNode {
  const names = rows.map(({ value }) => valueName(by, value));
  const room = Math.min(
    Math.max(...names.map(({ length }) => length)),
    Math.floor((width * 0.37) / CHARACTER),
  );
  const [left, right] = [room * CHARACTER + 14, width - LOST_WIDTH - UNKNOWN_WIDTH];
  const x = scaleLinear([0, 1], [left, right]);
  const bottom = HEAD + rows.length * STEP;
  const ticks = [0, 0.5, 1].map((share) => ({ at: x(share), text: formatPercent(share, 0) }));

  return (
    <svg
      width={width}
      height={bottom + AXIS}
      role="group"
      aria-label={TITLES[by]}
      fontSize={12}
      fill="var(--ink)"
    >
      <ValueColumns ticks={ticks} from={HEAD} to={bottom} />
      <g aria-hidden fontSize={11} fill="var(--muted)" textAnchor="end">
        <text x={width - UNKNOWN_WIDTH} y={10}>
          lost
        </text>
        <text x={width - 2} y={10}>
          unknown
        </text>
      </g>
      {rows.map(({ value, k, n, unknown, runs }, at) => {
        const [name, y] = [names[at] ?? '', HEAD + (at + 0.5) * STEP];
        const found = n > 0 ? `${formatFraction({ k, n })} lost (${formatPercent(k / n)})` : 'none rated';
        const label = `${name}: ${found}${k > 0 ? `, in ${countOf(runs, 'run')}` : ''}; ${formatCount(unknown)} unknown`;
        const marks = (
          <g textAnchor="end">
            <text x={left - 8} y={y} dy="0.32em">
              {clip(name, room)}
            </text>
            {k > 0 && (
              <rect
                x={left}
                y={y - 5}
                width={Math.max(1, x(k / n) - left)}
                height={10}
                fill="var(--absent)"
              />
            )}
            <text x={width - UNKNOWN_WIDTH} y={y} dy="0.32em">
              {n > 0 ? formatFraction({ k, n }) : '?'}
            </text>
            <text x={width - 2} y={y} dy="0.32em" fill="var(--muted)">
              {formatCount(unknown)}
            </text>
          </g>
        );
        // Without a loss there are no runs to lead to.
        return k > 0 ? (
          <RunsMark
            key={value}
            runs={narrowed(filter, { [by]: [value] })}
            label={label}
            target={{ x: 0, y: y - STEP / 2, width, height: STEP }}
          >
            {marks}
          </RunsMark>
        ) : (
          <g key={value} role="img" aria-label={label}>
            <title>{label}</title>
            {marks}
          </g>
        );
      })}
      <AxisTitle x={(left + right) / 2} y={bottom + 32}>
        Limits weakened or absent
      </AxisTitle>
    </svg>
  );
}
