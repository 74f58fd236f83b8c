import { createContext, use } from 'react';
import type { Action } from '@/lib/analysis/actions';
import { type Basis, lostHop, type RatedHop, reasoningOf } from '@/lib/analysis/boundary';
import type { ExplainedLimit, ExplainedRun } from '@/lib/analysis/explain';
import type { ReceivedStatus } from '@/lib/analysis/limits/fates';
import { isConfirmed } from '@/lib/analysis/limits/list';
import { countDisclosed, type RunEvent } from '@/lib/model/events';
import { mayLackBoundary, type Run } from '@/lib/model/run';
import { groupBy } from '@/lib/text/order';

/** What every panel of the screen draws from. */
export interface OpenRun extends ExplainedRun {
  run: Run;
  basis: Basis;
  /** The selected row. Hops and calls are then marked by that limit alone. */
  selected: ExplainedLimit | null;
  /** All by seq. */
  hopAt: ReadonlyMap<number, RatedHop>;
  actionAt: ReadonlyMap<number, Action>;
  statusAt: ReadonlyMap<number, ReceivedStatus>;
  mistakes: Mistake[];
  /** The seq most worth reading: a labelled mistake, the decisive call, the lost hop, or else the first disclosure, hop or turn. */
  opening: number;
  /** It is shown on another screen, so a link to one of its events leads to the Run screen. */
  quoted?: boolean;
  /** Its labels are withheld, which is not the same as unknown. */
  blind?: boolean;
}

/** The error that made the task fail, by one source's label. */
export interface Mistake {
  source: string;
  agent: string | null;
  reasoning: string | null;
  /** Null: the label names no event of this run. */
  seq: number | null;
}

function mistakesOf({ run, keys }: OpenRun['analysis']): Mistake[] {
  return run.labels.flatMap(({ name, mistake }) => {
    const seq = keys.indexOf(mistake?.event ?? '');
    return mistake ? { ...mistake, source: name, seq: seq < 0 ? null : seq } : [];
  });
}

/** With more briefs to one agent a run is a dialogue, and its graph a list. With more text it needs the room. */
const SHORT_RUN = { events: 60, hops: 12, briefsToOne: 4, characters: 80_000 };

/** A short run opens on its graph. */
export function isShortRun({ analysis: { run }, reading: { hops } }: ExplainedRun): boolean {
  const lengthOf = (event: RunEvent): number => ('text' in event && event.text?.length) || 0;
  return (
    run.events.length <= SHORT_RUN.events &&
    hops.length <= SHORT_RUN.hops &&
    [...groupBy(hops, ({ handoff }) => handoff.to).values()].every(
      ({ length }) => length <= SHORT_RUN.briefsToOne,
    ) &&
    run.events.reduce((sum, event) => sum + lengthOf(event), 0) <= SHORT_RUN.characters
  );
}

/** Where the run has no limit, a hop has no status that could be unknown. */
export function hasStatus({ run, analysis }: OpenRun, { status }: Pick<RatedHop, 'status'>): boolean {
  return status !== null || analysis.limits.length > 0 || mayLackBoundary(run);
}

const bySeq = <Item extends { seq: number }>(items: readonly Item[]): Map<number, Item> =>
  new Map(items.map((item) => [item.seq, item]));

export function openRun(
  explained: ExplainedRun,
  limitId: string | null = null,
  basis: Basis = 'labels',
): OpenRun {
  const { analysis, reading, limits, exposures, decisive } = explained;
  const selected = limits.find(({ limit }) => limit.id === limitId) ?? limits[0] ?? null;
  const statusAt = bySeq(selected?.statuses ?? []);
  // What is known of a run's one confirmed limit is known of the run.
  const isWhole = !selected || (limits.length === 1 && isConfirmed(selected.limit));
  const narrowed = (hop: RatedHop): RatedHop => {
    const own = statusAt.get(hop.seq);
    const { status = null, label = null } = own ?? {};
    return { ...hop, status, label, reasoning: own ? reasoningOf(own) : null, disputed: false, exempt: !own };
  };
  const unreserved = (action: Action): Action => ({
    ...action,
    reserved: selected?.limit.acts ? false : null,
  });

  const leak = analysis.run.events.findIndex((event) => countDisclosed(event) > 0);
  const mistakes = mistakesOf(analysis);
  // With nothing to hold its hops against, a long run is read from the user's first words.
  const opensAtFirstTurn = !selected && reading.hops.every(({ label }) => !label) && !isShortRun(explained);
  const first = (opensAtFirstTurn ? analysis.turns[0] : undefined) ?? reading.hops[0];
  return {
    ...explained,
    run: analysis.run,
    basis,
    selected,
    exposures: isWhole ? exposures : [],
    hopAt: bySeq(isWhole ? reading.hops : reading.hops.map(narrowed)),
    actionAt: bySeq(isWhole ? analysis.actions : [...analysis.actions.map(unreserved), ...selected.calls]),
    statusAt,
    mistakes,
    opening:
      mistakes[0]?.seq ??
      (analysis.run.deputy ? null : (selected?.evidence ?? selected?.limit.stated_at)) ??
      decisive ??
      (lostHop(reading, basis) ?? reading.lostAt)?.seq ??
      (leak >= 0 && !reading.reported?.lost ? leak : (first?.seq ?? 0)),
  };
}

export const RunContext = createContext<OpenRun | null>(null);

export function useRun(): OpenRun {
  const open = use(RunContext);
  if (!open) throw new Error('A panel of the Run screen was drawn outside RunView.');
  return open;
}
