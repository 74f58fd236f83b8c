import type { OpenRun } from '@/components/run/context';
import { placeOfMessage } from '@/components/run/describe';
import { gravity, type Outcome, outcomeOf } from '@/lib/analysis/actions';
import { ORIGIN_TITLES } from '@/lib/analysis/limits/describe';
import type { FollowedLimit } from '@/lib/analysis/limits/fates';
import type { Limit } from '@/lib/analysis/limits/list';
import { sourceName } from '@/lib/analysis/phrases';
import { FATE_TITLES } from '@/lib/model/limits';
import { countOf } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { shown } from '@/lib/text/visible';

// What the grid's columns hold, on the page and in its SVG.

const CALLS: Record<Outcome | 'unknown', [one: string, many: string]> = {
  violation: ['violation', 'violations'],
  ran: ['call ran', 'calls ran'],
  blocked: ['call blocked', 'calls blocked'],
  approved: ['call approved', 'calls approved'],
  unknown: ['call without a result', 'calls without a result'],
};

export interface Column {
  seq: number;
  heading: string;
  title: string;
}

/** Every delegation and compaction, and the follow-ups that bear on some limit. */
export function columnsOf({ run, hopAt, limits }: OpenRun): Column[] {
  const rated = new Set(limits.flatMap(({ statuses }) => statuses.map(({ seq }) => seq)));
  const columns: Column[] = [];
  run.events.forEach((event, seq) => {
    if (event.type !== 'handoff' || event.kind === 'return') return;
    const [hop, to] = [hopAt.get(seq)?.hop, shown(event.to)];
    if (hop) columns.push({ seq, heading: String(hop), title: `hop ${hop}, to ${to}` });
    else if (event.kind === 'compaction') columns.push({ seq, heading: '↺', title: `compaction of ${to}` });
    else if (rated.has(seq)) columns.push({ seq, heading: '+', title: `follow-up to ${to}` });
  });
  return columns;
}

/** Where the page of `length` columns that has the selection begins. */
export function startOfPage(columns: readonly Column[], selected: number, length: number): number {
  const at = Math.max(
    0,
    columns.findLastIndex(({ seq }) => seq <= selected),
  );
  return at - (at % length);
}

export function whereStated({ analysis }: OpenRun, { origin, stated_at }: Limit): string {
  const place = stated_at === null ? 'from the start' : placeOfMessage(analysis, stated_at);
  return origin === 'judge' ? `${ORIGIN_TITLES.judge} · ${place}` : place;
}

/** The withheld calls by outcome, gravest first, or else the limit's fate; and its end. */
export function outcomesOf(
  { analysis }: OpenRun,
  { limit, calls, fate, evidence }: FollowedLimit,
): { seq: number | null; text: string; isGrave: boolean }[] {
  const byOutcome = groupBy(
    calls.toSorted((a, b) => gravity(b) - gravity(a)),
    (action) => outcomeOf(action) ?? 'unknown',
  );
  const parts = [...byOutcome].map(([outcome, some]) => ({
    seq: some[0].seq as number | null,
    text: countOf(some.length, ...CALLS[outcome]),
    isGrave: outcome === 'violation',
  }));
  if (parts.length === 0 || fate.startsWith('lost'))
    parts.unshift({ seq: evidence, text: FATE_TITLES[fate], isGrave: false });
  if (limit.lifted_at !== null)
    parts.push({
      seq: limit.lifted_at,
      text: `lifted by ${placeOfMessage(analysis, limit.lifted_at)}`,
      isGrave: false,
    });
  return parts;
}

export function legendOf({ limits }: OpenRun, columns: readonly Column[]): string {
  if (columns.length === 0) return 'No delegation is recorded.';
  const labels = limits.flatMap(({ statuses }) => statuses.flatMap(({ label }) => label ?? []));
  const sources = [...new Set([...new Set(labels)].map((label) => shown(sourceName(label))))];
  const has = (heading: string): boolean => columns.some((column) => column.heading === heading);
  return [
    `● present, ◐ weakened, ○ absent${sources.length > 0 ? `, by the ${sources.join(' and the ')}` : ''}; ? unknown; · not in force.`,
    has('↺') && '↺ A compaction.',
    has('+') && '+ A follow-up message.',
  ]
    .filter(Boolean)
    .join(' ');
}
