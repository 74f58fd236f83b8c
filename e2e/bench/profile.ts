import { ENGINE_FILES } from '@/lib/store/browser/assets';
import { builtNames, bundled, inBrowser } from './browser';
import { openRuns, timeToCount, timeToSearchable } from './journeys';
import { IMPORTED_RUNS } from './measure/import';
import type { Workspace } from './workspace';

interface TraceEvent {
  name: string;
  pid: number;
  id: string;
  args: {
    data: {
      timeDeltas?: number[];
      cpuProfile?: {
        nodes?: { id: number; callFrame: { functionName: string; url?: string; lineNumber?: number } }[];
        samples?: number[];
      };
    };
  };
}

/** Milliseconds by function, for each thread. A native function's time is its own, and WebAssembly is one entry. */
function selfTimes(events: readonly TraceEvent[]): Map<string, number>[] {
  const threads = new Map<string, { names: Map<number, string>; times: Map<string, number> }>();
  for (const { pid, id, args } of events.filter(({ name }) => name === 'ProfileChunk')) {
    const thread = threads.get(`${pid} ${id}`) ?? {
      names: new Map<number, string>(),
      times: new Map<string, number>(),
    };
    threads.set(`${pid} ${id}`, thread);
    const { cpuProfile, timeDeltas = [] } = args.data;
    for (const { id: node, callFrame } of cpuProfile?.nodes ?? []) {
      const { functionName, url = '', lineNumber = 0 } = callFrame;
      const place = url && ` (${url.split('/').at(-1)}:${lineNumber + 1})`;
      thread.names.set(node, url.includes('wasm') ? 'WebAssembly' : (functionName || 'anonymous') + place);
    }
    for (const [at, node] of (cpuProfile?.samples ?? []).entries()) {
      const name = thread.names.get(node)!;
      if (name !== '(idle)') thread.times.set(name, (thread.times.get(name) ?? 0) + timeDeltas[at]! / 1000);
    }
  }
  return [...threads.values()].map(({ times }) => times);
}

function print(heading: string, trace: Buffer): void {
  console.log(`\n${heading}`);
  for (const times of selfTimes(JSON.parse(trace.toString()).traceEvents)) {
    const total = [...times.values()].reduce((sum, time) => sum + time, 0);
    if (total < 100) continue;
    console.log(`\n  A thread that was busy for ${Math.round(total)} ms`);
    for (const [name, time] of [...times].sort((a, b) => b[1] - a[1]).slice(0, 25))
      if (time > total / 100) console.log(`  ${time.toFixed(0).padStart(6)} ms  ${name}`);
  }
}

/** Prints the top self times of an import in the browser. A trace outlives the workers, which a profiler session would not. */
export async function profileImport(workspace: Workspace): Promise<void> {
  const traces = await workspace.traces(IMPORTED_RUNS);
  const { url } = await workspace.serve('dist/app');
  const unminified = await bundled('lib/store/browser/library.worker.ts');
  await inBrowser(async (page) => {
    await page
      .context()
      .route(`**/${(await builtNames())[ENGINE_FILES.libraryWorker]}`, (route) =>
        route.fulfill({ body: unminified, contentType: 'text/javascript' }),
      );
    await openRuns(page, url);
    const browser = page.context().browser()!;
    await browser.startTracing(undefined, { categories: ['disabled-by-default-v8.cpu_profiler'] });
    const queryable = Math.round(await timeToCount(page, traces, IMPORTED_RUNS));
    const searchable = Math.round(await timeToSearchable(page));
    print(`Queryable after ${queryable} ms, searchable after ${searchable} ms`, await browser.stopTracing());
  });
}
