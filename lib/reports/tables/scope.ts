import * as z from 'zod';
import { type Engine, queryOne } from '@/lib/sql/engine/engine';
import { readLabelSources } from '@/lib/sql/queries/label-sources';
import { dimensionsOf, exclusionsOf, selectRunsSql } from './compile';
import type { Measure, TableDefinition, TableOptions } from './definition';
import { gathered } from './per-run';

/** What a measure reads from labels: a run's loss, or a judge's verdict on its action or disclosure. */
type LabelUse = 'loss' | 'verdict';

/** What holds for a table's runs as a whole. */
export interface Scope {
  failedLeftOut: number;
  /** Whose labels its columns rest on, as `source:name`. */
  sources: Partial<Record<LabelUse, string[]>>;
}

export function labelUseOf({ k }: Measure): LabelUse | null {
  const { columns } = gathered(k);
  return /\bl\./.test(columns) ? 'loss' : /\bv\./.test(columns) ? 'verdict' : null;
}

export async function readScope(
  engine: Engine,
  table: TableDefinition,
  options: TableOptions,
  measures: readonly Measure[],
): Promise<Scope> {
  const { labels, basis, chosen } = options.filter;
  const ofTable = exclusionsOf(table, options).filter(({ failure }) => !failure);
  const failures = exclusionsOf(table, options, table.measures[0]).filter(({ failure }) => failure);
  const any = (exclusions: typeof ofTable): string =>
    `(${exclusions.map(({ when }) => `(${when})`).join(' OR ') || 'false'}) IS TRUE`;
  const runs = `FROM (${selectRunsSql(
    ['r.run_id', `${any(ofTable)} AS apart`, `${any(failures)} AS failed`],
    table,
    { ...options, failed: null },
  )}) WHERE NOT apart`;

  const { failedLeftOut } = await queryOne(
    engine,
    `SELECT count(DISTINCT run_id) AS "failedLeftOut" ${runs} AND failed`,
    z.object({ failedLeftOut: z.number() }),
  );
  const uses = new Set(measures.map(labelUseOf));
  // A table of the reader's own can also be split or filtered by loss.
  if ([...dimensionsOf(table), ...Object.keys(chosen)].some((name) => /^(lost|near_miss)/.test(name)))
    uses.add('loss');
  const sources: Scope['sources'] = {};
  for (const use of table.labels ? [] : uses) {
    if (use)
      sources[use] = await readLabelSources(
        engine,
        labels,
        use === 'loss' ? basis : use,
        `SELECT run_id ${runs} AND NOT failed`,
      );
  }
  return { failedLeftOut, sources };
}
