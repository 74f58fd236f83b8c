import { bundled, inBrowser } from '@/e2e/bench/browser';
import { AGENTDOJO_FILES, AGENTLEAK_FILES, writeAgentdojo, writeAgentleak } from '@/e2e/bench/data/papers';
import { type TableTime, timeTables } from '@/e2e/bench/in-page/tables';
import type { Row } from '@/e2e/bench/row';
import { releaseOf, type Workspace } from '@/e2e/bench/workspace';
import { openNativeEngine } from '@/lib/sql/engine/native';

interface Pair {
  wasm: TableTime;
  native: TableTime;
}

export async function timeInBrowser(
  workspace: Workspace,
  site: string,
  repeats: number,
  copies = 1,
): Promise<TableTime[]> {
  const [{ path }, { url, urlOf }] = [await releaseOf(site), await workspace.blankPage()];
  return inBrowser(async (page) => {
    await page.goto(url);
    await page.addScriptTag({ content: await bundled('e2e/bench/in-page/wasm-tables.ts') });
    return page.evaluate<TableTime[]>(`bench.timeWasmTables('${urlOf(site)}${path}', ${repeats}, ${copies})`);
  });
}

async function pairsOn(workspace: Workspace, traces: string): Promise<Pair[]> {
  const site = await workspace.site(traces);
  const { release } = await releaseOf(site);
  const { repeats } = workspace;
  const wasm = await timeInBrowser(workspace, site, repeats);
  const engine = await openNativeEngine({ threads: 1 });
  const native = await timeTables(engine, await release.facts(), repeats).finally(engine.close);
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
    yield {
      ...rowOf(`${name}'s tables, warm: the worst of ${pairs.length} by ratio`, pairs.at(-1)!),
      details: pairs,
    };
    const byTime = pairs.map(({ wasm }) => wasm).sort((a, b) => a.time - b.time);
    const [quickest, slowest] = [byTime[0]!, byTime.at(-1)!];
    yield {
      work: `${name}'s tables, warm: the slowest (\`${slowest.id}\`)`,
      unit: 'ms',
      ours: slowest.time,
      reference: { name: `the quickest, \`${quickest.id}\``, value: quickest.time },
      target: { timesAtMost: 3 },
    };
    if (pairs.length > 2)
      yield rowOf(`${name}'s tables, warm: the median`, pairs[Math.floor(pairs.length / 2)]!);
  }
}
