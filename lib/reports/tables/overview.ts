import type { Engine } from '@/lib/sql/engine/engine';
import { defaultBasis, readContents, showsBenchmark, showsLimits } from '@/lib/sql/queries/contents';
import { LENGTH_UNITS } from '@/lib/sql/queries/exposure-bins';
import { readExposureLengths } from '@/lib/sql/queries/exposure-lengths';
import { parseFilter, ratedRuns } from '@/lib/sql/queries/filter';
import { readLossSources } from '@/lib/sql/queries/label-sources';
import { type Breakdown, BREAKDOWNS } from '@/lib/sql/queries/limit-facets';
import { FIRST_ROWS, readLimitGroups, readLimitLosses, readLimitTotals } from '@/lib/sql/queries/limits';
import { readDepthRates, readLossHistograms } from '@/lib/sql/queries/losses';
import { readLossAgainstViolation, readNearMissRates } from '@/lib/sql/queries/near-misses';
import { offeredTables, tableOptions } from './catalogue';
import { computeTable } from './compute';

/** Asks what the Overview asks before its reader has chosen anything. */
export async function askOverview(engine: Engine): Promise<void> {
  const contents = await readContents(engine);
  const filter = parseFilter(new URLSearchParams(), (labels) => defaultBasis(contents, labels));
  const rated = ratedRuns(contents, filter);
  if (showsLimits(contents)) {
    await readLimitTotals(engine, filter);
    await readLimitGroups(engine, filter, FIRST_ROWS);
    for (const by of Object.keys(BREAKDOWNS) as Breakdown[])
      await readLimitLosses(engine, rated, by, FIRST_ROWS);
  }
  if (!showsBenchmark(contents)) return;
  for (const question of [readLossHistograms, readDepthRates, readNearMissRates, readLossAgainstViolation])
    await question(engine, rated);
  for (const basis of new Set([rated.basis, 'labels'] as const))
    await readLossSources(engine, { ...rated, basis });
  for (const unit of LENGTH_UNITS) await readExposureLengths(engine, rated, unit);
  const [main] = await offeredTables(engine, contents, { filter, failed: null });
  if (main) await computeTable(engine, main, tableOptions(contents, filter));
}
