import { Fragment, type ReactNode, useMemo, useRef } from 'react';
import { Figure } from '@/components/charts/Figure';
import { type OpenRun, useRun } from '@/components/run/context';
import { figureNote, whyUnrated } from '@/components/run/describe';
import { KeyText } from '@/components/run/KeyText';
import { useReveal } from '@/components/run/selection';
import { wordsOf } from '@/lib/analysis/limits/describe';
import { isConfirmed } from '@/lib/analysis/limits/list';
import { sourceName } from '@/lib/analysis/phrases';
import { countDisclosed } from '@/lib/model/events';
import { agentKinds } from '@/lib/model/lineage';
import { shown, visible } from '@/lib/text/visible';
import { Edge } from './Edge';
import { GroupEdge } from './GroupEdge';
import { drawableTurns } from './groups';
import { type GraphLayout, layOutGraph, NODE_HEIGHT } from './layout';
import { buildTurnTree } from './tree';
import { TurnBox } from './TurnBox';

/** Building the tree and grouping it are two components, between which React may pause. */
export function HandoffGraph(): ReactNode {
  const open = useRun();
  return <Drawing {...useMemo(() => buildTurnTree(open), [open])} />;
}

function Drawing({ roots: ungrouped, edges }: ReturnType<typeof buildTurnTree>): ReactNode {
  const open = useRun();
  const { hops } = open.reading;
  const { roots, isGrouped } = useMemo(() => drawableTurns(ungrouped, agentKinds(hops)), [ungrouped, hops]);
  const narrowest = useMemo(() => layOutGraph(roots, 0), [roots]);
  const key = useMemo(
    () => (narrowest ? legendOf(open, narrowest, isGrouped ? null : edges) : ''),
    [open, narrowest, isGrouped, edges],
  );
  const scroller = useRef<HTMLDivElement>(null);
  const reveal = (): void =>
    scrollWithin(scroller.current, '[aria-current]:not([aria-hidden]), [data-selected]');
  useReveal(() => requestAnimationFrame(reveal));

  if (!narrowest || roots.length === 0)
    return <p className="py-2 text-xs text-muted">No handoff is recorded.</p>;
  return (
    <div ref={scroller} className="relative min-h-0 overflow-y-auto border-b pb-1">
      <Figure compact title="Handoffs" caption={<KeyText text={key} />} note={figureNote(open, key)}>
        {(available) => {
          const { placed, width, height } = layOutGraph(roots, available) ?? narrowest;
          const full = Math.max(width, available);
          return (
            <svg
              role="group"
              aria-label="Handoff graph"
              width={full}
              height={height}
              viewBox={`0 0 ${full} ${height}`}
            >
              {placed.map((place, index) => (
                <Fragment key={index}>
                  {isGrouped ? <GroupEdge placed={place} /> : <Edge placed={place} />}
                  <TurnBox placed={place} />
                </Fragment>
              ))}
            </svg>
          );
        }}
      </Figure>
    </div>
  );
}

/** Centres a mark that is out of sight, as `scrollIntoView` would if it could leave the page where it is. */
function scrollWithin(frame: HTMLElement | null, selector: string): void {
  const mark = frame?.querySelector(selector);
  if (!frame || !mark) return;
  const { right, bottom } = mark.getBoundingClientRect();
  const view = frame.getBoundingClientRect();
  if (bottom < view.top + NODE_HEIGHT || bottom > view.bottom)
    frame.scrollBy(0, bottom - view.top - view.height / 2);
  if (right < view.left + NODE_HEIGHT || right > view.right)
    mark.closest('div')?.scrollBy(right - view.left - view.width / 2, 0);
}

/** Explains the marks that this graph uses, and no others. */
function legendOf(
  { run, analysis, reading, hopAt, selected }: OpenRun,
  { placed }: GraphLayout,
  /** Null: agents are grouped. */
  edges: readonly number[] | null,
): string {
  const sources = new Set(
    [...hopAt.values()].flatMap(({ label }) => (label ? shown(sourceName(label)) : [])),
  );
  const guess = selected && !isConfirmed(selected.limit) ? ' (a guess)' : '';
  const subject = selected ? `${visible(wordsOf(selected.limit, 60))}${guess}:` : 'Boundary';
  const turns = placed.map(({ turn }) => turn);
  return [
    sources.size > 0 &&
      `${subject} ● present, ◐ weakened, ○ absent or ? unknown, by the ${[...sources].join(' and the ')}.`,
    sources.size === 0 &&
      (reading.hops.length > 0
        ? `? A hop is unknown: ${run.labels.length > 0 ? 'the labels in use do not rate it.' : whyUnrated(analysis)}`
        : 'No delegation is recorded.'),
    turns.some((turn) => turn.returnSeq !== undefined) && 'Thin arrows back are returns.',
    turns.some((turn) => turn.reservedCalls.length > 0) && '▲ Calls to reserved tools.',
    !edges && 'Like agents are grouped, with their hops counted; a count leads to the next such hop.',
    edges?.some((seq) => countDisclosed(run.events[seq]) > 0) && '◆ Private values disclosed.',
    turns.some((turn) => turn.again) && '↺ An agent that takes another turn is drawn again.',
  ]
    .filter(Boolean)
    .join(' ');
}
