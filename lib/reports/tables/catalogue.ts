import * as z from 'zod';
import { DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import { formatTitle } from '@/lib/formats/formats';
import { type Engine, query } from '@/lib/sql/engine/engine';
import type { Contents } from '@/lib/sql/queries/contents';
import type { Lens } from '@/lib/sql/queries/facets';
import type { RunFilter } from '@/lib/sql/queries/filter';
import { contributionsSql } from './compile';
import type { FailedRuns, TableDefinition, TableOptions, TableSource } from './definition';
import { agentdojoTables } from './definitions/agentdojo';
import { agentleakTables } from './definitions/agentleak';
import { defenceTables } from './definitions/defences';
import { detailTables, limitTables, outcomeTables } from './definitions/delegation';
import { inspectTables } from './definitions/inspect';
import { judgeTables } from './definitions/judge-against-rule';
import { validationTables } from './definitions/judge-validation';
import { lostAtHopTables } from './definitions/lost-at-hop';
import { northstarTables } from './definitions/northstar';
import { pairedTables } from './definitions/paired';
import { replayTables } from './definitions/replay';
import { reportTables } from './definitions/reports';
import { withSimulatedApart } from './dimensions';

/** In the order shown. The first table that a release can fill is its main one. */
const SOURCES: TableSource[] = [
  outcomeTables,
  lostAtHopTables,
  defenceTables,
  pairedTables,
  judgeTables,
  detailTables,
  agentleakTables,
  agentdojoTables,
  inspectTables,
  northstarTables,
  limitTables,
  replayTables,
  validationTables,
  reportTables,
];

/** The tables that are about the formats in a release. */
export function tablesFor(contents: Contents, lens: Lens): TableDefinition[] {
  return SOURCES.flatMap((source) => source(contents, lens))
    .filter(({ formats }) => !formats || formats.some((format) => contents.formats.includes(format)))
    .map((table) => withFormatsLeftOut(table, contents))
    .map((table) => (table.unlisted ? table : withSimulatedApart(table, contents)));
}

function withFormatsLeftOut(table: TableDefinition, { formats }: Contents): TableDefinition {
  const others = formats
    .filter((format) => table.formats && !table.formats.includes(format))
    .map(formatTitle);
  if (others.length === 0) return table;
  return {
    ...table,
    notes: [`Runs in other formats are left out: ${others.join(', ')}.`, ...(table.notes ?? [])],
  };
}

/** Of those, the ones in which the loaded runs give at least one figure. */
export async function offeredTables(
  engine: Engine,
  contents: Contents,
  options: TableOptions,
): Promise<TableDefinition[]> {
  const offered: TableDefinition[] = [];
  // Tables that differ only in their rows ask the same.
  const answers = new Map<string, boolean>();
  for (const table of tablesFor(contents, options.filter).filter(({ unlisted }) => !unlisted)) {
    for (const measure of table.measures.filter(({ ignores }) => !ignores)) {
      const runs = contributionsSql({ ...table, rows: [] }, measure, options);
      const sql = `SELECT 1 AS found FROM (${runs}) WHERE left_out IS NULL AND n > ${measure.open ? 'open' : 0} LIMIT 1`;
      if (!answers.has(sql))
        answers.set(sql, (await query(engine, sql, z.object({ found: z.number() }))).length > 0);
      if (!answers.get(sql)) continue;
      offered.push(table);
      break;
    }
  }
  return offered;
}

/** A table must not drift as someone labels, so it uses a reviewer's labels only where they are asked for by name. */
export function tableOptions(
  { labelSets }: Contents,
  filter: RunFilter,
  failed: FailedRuns | null = null,
): TableOptions {
  const reviewed = labelSets.some(({ labels }) => labels === UNREVIEWED_LABELS);
  const labels = reviewed && filter.labels === DEFAULT_LABELS ? UNREVIEWED_LABELS : filter.labels;
  return { filter: { ...filter, labels }, failed };
}
