import type { Engine } from '@/lib/store/engine/engine';
import { defaultBasis, readContents, showsBenchmark, showsLimits } from '@/lib/store/queries/contents';
import { LENGTH_UNITS } from '@/lib/store/queries/exposure-bins';
import { readExposureLengths } from '@/lib/store/queries/exposure-lengths';
import { parseFilter } from '@/lib/store/queries/filter';
import { readLossSources } from '@/lib/store/queries/label-sources';
import { type Breakdown, BREAKDOWNS } from '@/lib/store/queries/limit-facets';
import { FIRST_ROWS, readLimitGroups, readLimitLosses, readLimitTotals } from '@/lib/store/queries/limits';
import { readDepthRates, readLossHistograms } from '@/lib/store/queries/losses';
import { readLossAgainstViolation, readNearMissRates } from '@/lib/store/queries/near-misses';
import { ratedRuns } from '@/lib/store/queries/rated-runs';
import { offeredTables } from './catalogue';
import { computeTable } from './compute';
import { tableOptions } from './options';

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
