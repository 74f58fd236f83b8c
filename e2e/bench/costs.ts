interface ProfileNode {
  id: number;
  parent?: number;
  callFrame: { functionName: string; url?: string };
}

interface TraceEvent {
  name: string;
  pid: number;
  id: string;
  args: { data: { timeDeltas?: number[]; cpuProfile?: { nodes?: ProfileNode[]; samples?: number[] } } };
}

/** A worker that waits is sampled as "(program)", so that cannot count as work. */
const WAITING = ['(idle)', '(program)', '(root)'];

/** The page's own scripts are minified, so each script counts as a whole. */
function namesOf({ callFrame: { functionName, url = '' } }: ProfileNode): string[] {
  if (url.includes('/_next/')) return ['[the page]'];
  if (/wasm|duckdb/.test(url)) return ['[DuckDB]'];
  const worker = /(\w+)-[\da-f]+\.worker/.exec(url)?.[1];
  return [functionName, worker ? `[${worker} worker]` : ''].filter((name) => name && !WAITING.includes(name));
}

/** Milliseconds in each function and all that it calls, over every thread of a trace, largest first. */
export function costsIn(trace: Buffer): { total: number; costs: [name: string, time: number][] } {
  const events = (JSON.parse(trace.toString()) as { traceEvents: TraceEvent[] }).traceEvents;
  const stacks = new Map<string, Set<string>>();
  const costs = new Map<string, number>();
  let total = 0;
  for (const { pid, id, args } of events.filter(({ name }) => name === 'ProfileChunk')) {
    const { cpuProfile, timeDeltas = [] } = args.data;
    const keyOf = (node?: number): string => `${pid} ${id} ${node}`;
    for (const node of cpuProfile?.nodes ?? [])
      stacks.set(keyOf(node.id), new Set([...(stacks.get(keyOf(node.parent)) ?? []), ...namesOf(node)]));
    for (const [at, node] of (cpuProfile?.samples ?? []).entries()) {
      const [stack, time] = [stacks.get(keyOf(node))!, timeDeltas[at]! / 1000];
      if (stack.size > 0) total += time;
      for (const name of stack) costs.set(name, (costs.get(name) ?? 0) + time);
    }
  }
  return { total, costs: [...costs].sort((a, b) => b[1] - a[1]) };
}
