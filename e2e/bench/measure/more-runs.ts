import type { Row } from '@/e2e/bench/row';
import type { Workspace } from '@/e2e/bench/workspace';
import { formatCount } from '@/lib/text/numbers';

export type Cost = Record<'time' | 'memory', number>;

export function scalingRows(work: string, large: Cost, name: string, small: Cost): Row[] {
  return (['time', 'memory'] as const).map((cost) => ({
    work: `${work}: ${cost === 'time' ? cost : 'peak memory'}`,
    unit: cost === 'time' ? 'ms' : 'bytes',
    ours: large[cost],
    reference: { name, value: small[cost] },
    target: { timesAtMost: 12 },
  }));
}

export async function* moreRuns(workspace: Workspace): AsyncIterable<Row> {
  const tenth = Math.ceil(workspace.runs / 10);
  // Each once, because they take minutes.
  const small = await workspace.publish(await workspace.traces(tenth));
  const large = await workspace.publish(await workspace.traces());
  yield* scalingRows(
    `Publishing ${formatCount(workspace.runs)} runs, once`,
    large,
    `${formatCount(tenth)} runs`,
    small,
  );
  yield {
    work: `Publishing ${formatCount(workspace.runs)} runs: peak memory against its cap`,
    unit: 'bytes',
    ours: large.memory,
    target: { atMost: 1e9 },
  };
}
