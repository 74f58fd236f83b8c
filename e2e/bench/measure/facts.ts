import type { Row } from '@/e2e/bench/row';
import { releaseOf, type Workspace } from '@/e2e/bench/workspace';
import { formatCount } from '@/lib/text/numbers';

export const MOST_FACT_BYTES_A_RUN = 20e6 / 90_000;

/** The size of each table's file, as it is fetched. */
export async function factBytes(site: string): Promise<{ total: number; tables: Record<string, number> }> {
  const { release } = await releaseOf(site);
  const tables: Record<string, number> = {};
  for (const [table, file] of Object.entries(release.manifest.facts))
    tables[table] = (await release.read(file)).length;
  return { total: Object.values(tables).reduce((sum, bytes) => sum + bytes), tables };
}

export async function* facts(workspace: Workspace): AsyncIterable<Row> {
  const { total, tables } = await factBytes(await workspace.site());
  yield {
    work: `Facts for ${formatCount(workspace.runs)} runs`,
    unit: 'bytes',
    ours: total,
    target: { atMost: MOST_FACT_BYTES_A_RUN * workspace.runs },
    details: tables,
  };
}
