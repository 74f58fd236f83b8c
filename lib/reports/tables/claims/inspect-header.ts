import { partsOfFigure, RECOMPUTED } from '@/lib/formats/inspect/figures';
import { computeTable } from '@/lib/reports/tables/compute';
import { INSPECT_METRICS } from '@/lib/reports/tables/definitions/inspect';
import { AS_REPORTED } from '@/lib/reports/tables/definitions/reports';
import { withSimulatedApart } from '@/lib/reports/tables/dimensions';
import type { Engine } from '@/lib/sql/engine/engine';
import { readContents } from '@/lib/sql/queries/contents';
import { groupBy } from '@/lib/text/order';
import { compare } from './figure';
import { type Check, unchecked } from './verdict';

const DECIMALS = 6;
const UNRECORDED =
  'A log does not record a task’s own mapping of values, or a reducer’s threshold, which could explain this.';

/** Returns the function that sets the metrics in one Inspect log's header beside those of its samples. */
export async function headerChecker(
  engine: Engine,
): Promise<(log: string, figures: Record<string, number>) => Check[]> {
  const table = withSimulatedApart(INSPECT_METRICS, await readContents(engine));
  const { rows } = await computeTable(engine, table, AS_REPORTED);
  const byLog = groupBy(rows, ({ key }) => key.log);
  return (log, figures) =>
    Object.entries(figures).map(([name, amount]) => {
      const { score, reducer, metric } = partsOfFigure(name);
      const subject = `${metric} of ${score}${reducer === 'mean' ? '' : `, by ${reducer}`}`;
      const printed = amount.toFixed(DECIMALS);
      const column = RECOMPUTED.get(metric);
      if (!column)
        return unchecked(subject, printed, 'Only Inspect’s plain accuracy, mean and stderr are recomputed.');
      const row = byLog.get(log)?.find(({ key }) => key.score === score && key.reducer === reducer);
      const cell = row?.cells.find(({ address }) => address.measure === column);
      if (!cell || cell.value === null)
        return unchecked(
          subject,
          printed,
          'The samples give no such score, or the reducer is not one of Inspect’s own.',
        );
      const { k, n, value, address } = cell;
      const { matches, recomputed } = compare({ printed, amount, decimals: DECIMALS }, 'share', 'index', {
        k,
        n,
        value,
      });
      return {
        subject,
        published: printed,
        recomputed,
        count: column === 'accuracy' ? { k, n } : null,
        verdict: matches ? 'matches' : 'differs',
        reason: matches ? null : UNRECORDED,
        cell: { table, address, options: AS_REPORTED },
      };
    });
}
