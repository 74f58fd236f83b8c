import { DuckDBInstance } from '@duckdb/node-api';
import { bundled, inBrowser } from '@/e2e/bench/browser';
import { AGENTDOJO_FILES, AGENTLEAK_FILES, writeAgentdojo, writeAgentleak } from '@/e2e/bench/data/papers';
import { type TableTime, timeTables } from '@/e2e/bench/in-page/tables';
import type { Row } from '@/e2e/bench/row';
import { releaseOf, type Workspace } from '@/e2e/bench/workspace';
import type { Engine } from '@/lib/store/engine/engine';
import { openNativeEngine } from '@/lib/store/engine/native';

interface Pair {
  wasm: TableTime;
  native: TableTime;
}

/** The engine locks its settings as it opens, so the thread count has to be given to its instance. */
async function openOnOneThread(): Promise<Engine> {
  const { create } = DuckDBInstance;
  DuckDBInstance.create = (path, settings) =>
    create.call(DuckDBInstance, path, { ...settings, threads: '1' });
  const engine = await openNativeEngine().finally(() => (DuckDBInstance.create = create));
  const { rows } = await engine.execute("SELECT current_setting('threads')");
  if (rows[0]?.[0] !== 1) throw new Error(`Native DuckDB has ${rows[0]?.[0]} threads.`);
  return engine;
}

async function pairsOn(workspace: Workspace, traces: string): Promise<Pair[]> {
  const site = await workspace.site(traces);
  const { release, path } = await releaseOf(site);
  const { url, urlOf } = await workspace.blankPage();
  const wasm = await inBrowser(async (page) => {
    await page.goto(url);
    await page.addScriptTag({ content: await bundled('e2e/bench/in-page/wasm-tables.ts') });
    return page.evaluate<TableTime[]>(`bench.timeWasmTables('${urlOf(site)}${path}', ${workspace.repeats})`);
  });
  const engine = await openOnOneThread();
  const native = await timeTables(engine, release, workspace.repeats).finally(engine.close);
  return wasm.map((table) => ({ wasm: table, native: native.find(({ id }) => id === table.id)! }));
}

function rowOf(work: string, { wasm, native }: Pair): Row {
  return {
    work: `${work} (\`${wasm.id}\`)`,
    unit: 'ms',
    ours: wasm.time,
    reference: { name: 'native DuckDB, one thread', value: native.time },
    target: { timesAtMost: 3 },
  };
}

export async function* tables(workspace: Workspace): AsyncIterable<Row> {
  const paper = (name: string, files: number, write: typeof writeAgentleak): Promise<string> => {
    const count = Math.min(files, workspace.runs);
    return workspace.made(`${name}-${count}`, (folder) => write(folder, count));
  };
  const releases = {
    MasDrift: await workspace.traces(),
    AgentLeak: await paper('agentleak', AGENTLEAK_FILES, writeAgentleak),
    AgentDojo: await paper('agentdojo', AGENTDOJO_FILES, writeAgentdojo),
  };
  const ratio = ({ wasm, native }: Pair): number => wasm.time / native.time;
  for (const [name, traces] of Object.entries(releases)) {
    const pairs = (await pairsOn(workspace, traces)).sort((a, b) => ratio(a) - ratio(b));
    yield { ...rowOf(`${name}'s tables, warm: the worst of ${pairs.length}`, pairs.at(-1)!), details: pairs };
    if (pairs.length > 2)
      yield rowOf(`${name}'s tables, warm: the median`, pairs[Math.floor(pairs.length / 2)]!);
  }
}
