import { type ReactNode, useEffect, useMemo } from 'react';
import { Figure } from '@/components/charts/Figure';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { COMPARE } from '@/components/view/params';
import type { Comparison } from '@/lib/analysis/comparison';
import { PAGE_ROWS, sheetOf } from '@/lib/reports/compare/sheet';
import { columnNames, describeOutcome, describeWhoLeaked } from '@/lib/reports/compare/wording';
import { formatCount } from '@/lib/text/numbers';
import { clip, visible } from '@/lib/text/visible';
import type { Run } from '@/lib/model/run';
import { titleOf } from '@/lib/model/title';
import { Divergence } from './Divergence';
import { SheetDrawing } from './SheetDrawing';
import { goToRow, SheetTable } from './SheetTable';

const SETTING = ['task', 'condition', 'model'] as const;

/** What the runs have in common, and what sets each apart. */
function settingOf(runs: readonly Run[]): { shared: string; own: string[] } {
  const titled = runs.map((run) => ({ ...run, task: titleOf(run) }));
  const known = SETTING.filter((name) => titled.some((run) => run[name] !== null));
  const same = known.filter((name) => new Set(titled.map((run) => run[name])).size === 1);
  const differing = known.filter((name) => !same.includes(name));
  const words = (run: Run | undefined, names: typeof same): string =>
    names.map((name) => clip(run?.[name] ?? `${name} unknown`)).join(' · ');
  return { shared: words(titled[0], same), own: titled.map((run) => words(run, differing)) };
}

export function ComparisonView({
  comparison,
  controls,
}: {
  comparison: Comparison;
  controls: ReactNode;
}): ReactNode {
  const { analyses, rows, exact } = comparison;
  const asked = useParams(COMPARE).row;
  const row = rows[asked - 1] ? asked : null;
  const start = Math.floor(((row ?? 1) - 1) / PAGE_ROWS) * PAGE_ROWS;
  const sheet = useMemo(() => sheetOf(comparison, start), [comparison, start]);

  useEffect(() => {
    // The figure draws its table once it has been measured.
    const frame = requestAnimationFrame(() => row && goToRow(row));
    return () => cancelAnimationFrame(frame);
  }, [row]);

  const runs = analyses.map(({ run }) => run);
  const { shared, own } = settingOf(runs);
  const names = columnNames(analyses);
  const columns = analyses.map((analysis, column) => ({
    id: analysis.run.id,
    name: names[column] ?? '',
    about: [own[column] !== names[column] && own[column], analysis.run.simulated && 'Simulated run']
      .filter(Boolean)
      .join(' · '),
    outcome: visible(describeOutcome(analysis)),
  }));
  const whoLeaked = describeWhoLeaked(analyses);
  const end = Math.min(rows.length, start + PAGE_ROWS);
  const range =
    rows.length > PAGE_ROWS &&
    `Rows ${formatCount(start + 1)}–${formatCount(end)} of ${formatCount(rows.length)}`;
  const caveats = [
    !exact && 'These runs differ too much for one diff, and were aligned in blocks',
    runs.some((run) => run.unrecorded_agents.length > 0) && "Some agents' calls are not recorded",
  ];
  const sentences = (parts: (string | false)[]): string =>
    parts.flatMap((part) => (part ? `${visible(part)}.` : [])).join(' ');

  return (
    <>
      <div>
        <p className="wrap-anywhere text-muted">{visible(shared)}</p>
        {whoLeaked && <p className="prose-text wrap-anywhere">{visible(whoLeaked)}</p>}
        <Divergence comparison={comparison} />
      </div>
      {controls}
      <Figure
        title="Verdicts side by side"
        note={sentences([runs.some((run) => run.simulated) && 'Simulated data', shared, range, ...caveats])}
        caption={sentences([
          'Calls are aligned by tool; ≠ marks a row whose calls or verdicts differ',
          ...caveats,
        ])}
        controls={
          range && (
            <nav aria-label="Pages of rows" className="flex gap-3 text-xs">
              {range}
              {start > 0 && (
                <Link params={{ row: start + 1 - PAGE_ROWS }} className="link">
                  Earlier
                </Link>
              )}
              {end < rows.length && (
                <Link params={{ row: end + 1 }} className="link">
                  Later
                </Link>
              )}
            </nav>
          )
        }
      >
        {(width) => (
          <>
            <div hidden>
              <SheetDrawing columns={columns} sheet={sheet} />
            </div>
            <SheetTable columns={columns} sheet={sheet} narrow={width < 600} />
          </>
        )}
      </Figure>
    </>
  );
}
