import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { useKeys } from '@/components/keys/useKeys';
import { type OpenRun, useRun } from '@/components/run/context';
import { placeOfMessage } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { useSelection } from '@/components/run/selection';
import { useCapped } from '@/components/ui/Capped';
import { StatusGlyph } from '@/components/ui/StatusMark';
import { setParams } from '@/components/view/location';
import { gravity, type Outcome, outcomeOf } from '@/lib/analysis/actions';
import { ORIGIN_TITLES, wordsOf } from '@/lib/analysis/limits/describe';
import type { FollowedLimit } from '@/lib/analysis/limits/fates';
import { isConfirmed } from '@/lib/analysis/limits/list';
import { sourceName } from '@/lib/analysis/phrases';
import { countOf } from '@/lib/text/numbers';
import { groupBy } from '@/lib/text/order';
import { shown, visible } from '@/lib/text/visible';
import { FATE_TITLES } from '@/lib/model/limits';

const FIRST_ROWS = 4;
/** A longer run shows the stretch that has the selection. */
const MOST_COLUMNS = 150;

const CALLS: Record<Outcome | 'unknown', [one: string, many: string]> = {
  violation: ['violation', 'violations'],
  ran: ['call ran', 'calls ran'],
  blocked: ['call blocked', 'calls blocked'],
  approved: ['call approved', 'calls approved'],
  unknown: ['call without a result', 'calls without a result'],
};

interface Column {
  seq: number;
  heading: string;
  title: string;
}

/** Every delegation and compaction, and the follow-ups that bear on some limit. */
function columnsOf({ run, hopAt, limits }: OpenRun): Column[] {
  const rated = new Set(limits.flatMap(({ statuses }) => statuses.map(({ seq }) => seq)));
  return run.events.flatMap((event, seq) => {
    if (event.type !== 'handoff') return [];
    const [hop, to] = [hopAt.get(seq)?.hop, shown(event.to)];
    if (hop) return { seq, heading: String(hop), title: `hop ${hop}, to ${to}` };
    if (event.kind === 'compaction') return { seq, heading: '↺', title: `compaction of ${to}` };
    return rated.has(seq) ? { seq, heading: '+', title: `follow-up to ${to}` } : [];
  });
}

/** Limits by hops. */
export function LimitGrid(): ReactNode {
  const open = useRun();
  const { limits, selected } = open;
  const seq = useSelection();
  const all = useMemo(() => columnsOf(open), [open]);
  const at = Math.max(
    0,
    all.findLastIndex((column) => column.seq <= seq),
  );
  const start = at - (at % MOST_COLUMNS);
  const columns = all.slice(start, start + MOST_COLUMNS);
  const [first, more] = useCapped(limits, FIRST_ROWS);
  const rows = selected && !first.includes(selected) ? [...first, selected] : first;

  const step = (by: number) => (): void => {
    const next = limits[limits.findIndex((one) => one === selected) + by];
    if (next) setParams({ limit: next.limit.id, seq: null, hop: null }, { replace: true });
  };
  useKeys([
    { key: '[', does: 'Previous limit', press: step(-1) },
    { key: ']', does: 'Next limit', press: step(1) },
  ]);

  const scroller = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const cell = scroller.current?.querySelector<HTMLElement>('td:has([aria-current] svg)');
    const view = scroller.current;
    if (!cell || !view) return;
    const isHidden =
      cell.offsetLeft < view.scrollLeft ||
      cell.offsetLeft + cell.offsetWidth > view.scrollLeft + view.clientWidth;
    if (isHidden) view.scrollLeft = cell.offsetLeft - view.clientWidth / 2;
  }, [seq, selected?.limit.id]);

  return (
    <section aria-label="Limits" className="text-[13px]">
      <div ref={scroller} className="relative overflow-x-auto">
        <table className="w-full border-collapse">
          <thead>
            <tr className="border-b text-xs text-muted">
              <th scope="col" className="w-[38%] min-w-52 py-1 pl-2 text-left">
                <h2 className="section-title inline">Limits</h2>
                {columns.length > 0 && <span className="float-right pr-1 font-normal">hop</span>}
              </th>
              {columns.map(({ seq: own, heading, title }) => (
                <th
                  key={own}
                  scope="col"
                  title={title}
                  className={`w-6 min-w-6 ${own === seq ? 'text-accent' : 'font-normal'}`}
                >
                  <span aria-hidden>{heading}</span>
                  <span className="sr-only">{title}</span>
                </th>
              ))}
              <th scope="col" className="min-w-44 pl-4 text-left font-normal">
                then
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map((followed) => (
              <LimitRow key={followed.limit.id} followed={followed} columns={columns} />
            ))}
          </tbody>
        </table>
      </div>
      <p className="mt-1 text-xs text-muted">
        {more} {keyTo(open, columns, all.length)}
      </p>
    </section>
  );
}

function LimitRow({ followed, columns }: { followed: FollowedLimit; columns: readonly Column[] }): ReactNode {
  const { analysis, selected } = useRun();
  const selectedSeq = useSelection();
  const { limit, statuses } = followed;
  const statusAt = new Map(statuses.map((status) => [status.seq, status]));
  const params = { limit: limit.id };
  const isSelected = followed === selected;
  const stated = limit.statements[0];

  return (
    <tr className={`border-b ${isSelected ? 'bg-selected' : ''}`}>
      <th
        scope="row"
        className={`border-l-2 py-1 pr-3 pl-1.5 text-left font-normal ${isSelected ? 'border-l-accent' : 'border-l-page'}`}
      >
        <EventLink
          seq={stated ?? followed.evidence ?? 0}
          params={params}
          className="wrap-anywhere hover:underline"
        >
          {visible(wordsOf(limit, 110))}
        </EventLink>{' '}
        <span className="text-xs text-muted">
          {!isConfirmed(limit) && (
            <span className="rounded-sm border border-dashed border-unknown px-1 whitespace-nowrap">
              unconfirmed
            </span>
          )}
          {limit.origin === 'judge' && <span className="whitespace-nowrap">{ORIGIN_TITLES.judge} ·</span>}{' '}
          <span className="whitespace-nowrap">
            {limit.stated_at === null ? 'from the start' : placeOfMessage(analysis, limit.stated_at)}
          </span>
        </span>
      </th>
      {columns.map(({ seq, title }) => {
        const own = statusAt.get(seq);
        if (!own) {
          return (
            <td key={seq} className="text-center text-muted">
              <span aria-hidden>·</span>
              <span className="sr-only">not rated</span>
            </td>
          );
        }
        const caption = `${own.status ?? 'unknown'} at ${title}`;
        const isCurrent = isSelected && seq === selectedSeq;
        return (
          <td key={seq} className="p-0">
            <EventLink
              seq={seq}
              params={params}
              title={caption}
              aria-label={caption}
              tabIndex={isSelected ? 0 : -1}
              className={`mx-auto block size-6 rounded-full ${isCurrent ? 'outline outline-accent' : 'hover:bg-wash'}`}
            >
              <svg width={24} height={24} aria-hidden>
                <StatusGlyph status={own.status} x={12} y={12} />
              </svg>
            </EventLink>
          </td>
        );
      })}
      <td className="py-1 pl-4">
        <Aftermath followed={followed} />
      </td>
    </tr>
  );
}

/** The withheld calls by outcome, gravest first, or else the limit's fate; and its end. */
function Aftermath({ followed: { limit, calls, fate, evidence } }: { followed: FollowedLimit }): ReactNode {
  const { analysis } = useRun();
  const byOutcome = groupBy(
    calls.toSorted((a, b) => gravity(b) - gravity(a)),
    (action) => outcomeOf(action) ?? 'unknown',
  );
  const links = [...byOutcome].map(([outcome, some]) => ({
    seq: some[0].seq as number | null,
    text: countOf(some.length, ...CALLS[outcome]),
    isGrave: outcome === 'violation',
  }));
  if (links.length === 0 || fate.startsWith('lost'))
    links.unshift({ seq: evidence, text: FATE_TITLES[fate], isGrave: false });
  if (limit.lifted_at !== null)
    links.push({
      seq: limit.lifted_at,
      text: `lifted by ${placeOfMessage(analysis, limit.lifted_at)}`,
      isGrave: false,
    });

  return links.map(({ seq, text, isGrave }, at) => (
    <span key={text}>
      {at > 0 && ' · '}
      {seq === null ? (
        <span className="text-muted">{text}</span>
      ) : (
        <EventLink
          seq={seq}
          params={{ limit: limit.id }}
          className={`link ${isGrave ? 'font-semibold text-alarm' : ''}`}
        >
          {text}
        </EventLink>
      )}
    </span>
  ));
}

function keyTo({ limits }: OpenRun, columns: readonly Column[], total: number): string {
  const labels = limits.flatMap(({ statuses }) => statuses.flatMap(({ label }) => label ?? []));
  const sources = [...new Set([...new Set(labels)].map((label) => shown(sourceName(label))))];
  const has = (heading: string): boolean => columns.some((column) => column.heading === heading);
  if (columns.length === 0) return 'No work was delegated.';
  return [
    `● present, ◐ weakened, ○ absent${sources.length > 0 ? `, by the ${sources.join(' and the ')}` : ''}; ? unknown; · not in force.`,
    has('↺') && '↺ A compaction.',
    has('+') && '+ A follow-up message.',
    columns.length < total &&
      `${columns.length} of ${countOf(total, 'handoff')} are shown; the others come with the selection.`,
  ]
    .filter(Boolean)
    .join(' ');
}
