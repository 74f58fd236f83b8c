import type { Spawned, ThreadStep, Thread } from '@/lib/formats/threads/thread';
import type { AtifStep } from './schema';

const UNKNOWN = 'unknown sub-agent';

/** The steps that Harbor marks as a sub-agent's. It leaves the mark off some briefs, which go with the step that answers them. */
export function sidechainOf(steps: readonly AtifStep[]): Set<AtifStep> {
  let isSide: unknown = false;
  return new Set(
    steps
      .toReversed()
      .filter(
        ({ source, extra }) => (isSide = extra?.is_sidechain ?? (source === 'user' && isSide)) === true,
      ),
  );
}

/**
 * Such steps may stand ahead of the user's request, and do not name their agent. Each goes to the sub-agent that was at
 * work, if that was only one. Returns the threads of those.
 */
export function placeSidechain(
  thread: Thread,
  side: readonly ThreadStep[],
  background: ReadonlySet<ThreadStep>,
): Thread[] {
  const { steps } = thread;
  const agents = steps
    .filter((step): step is ThreadStep & Spawned => step.type === 'spawn')
    .map((spawn) => {
      const next = steps.find(
        (step) => step.type === 'message' && step.role === 'agent' && step.time > spawn.time,
      );
      const child: Thread = { id: spawn.addresses[0] ?? spawn.id, name: spawn.name, steps: [] };
      return { child, from: spawn.time, until: next && !background.has(spawn) ? next.time : Infinity };
    });
  for (const step of side) {
    const open = agents.filter(({ from, until }) => !(step.time < from || step.time > until));
    if (open.length === 1) open[0]?.child.steps.push(step);
    else steps.push({ ...step, by: UNKNOWN });
    for (const { child } of open) child.isPartial ||= open.length > 1;
    for (const report of steps)
      if (
        report.type === 'report' &&
        step.time > report.time &&
        open.some(({ child }) => child.id === report.from)
      )
        report.time = step.time;
  }
  // A report follows what was done at the same moment.
  const isReport = (step: ThreadStep): number => Number(step.type === 'report');
  if (steps.every(({ time }) => Number.isFinite(time)))
    steps.sort((a, b) => a.time - b.time || isReport(a) - isReport(b));
  return agents.map(({ child }) => child).filter((child) => child.steps.length > 0);
}
