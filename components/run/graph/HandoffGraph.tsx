import { Fragment, type ReactNode, useMemo } from 'react';
import { Figure } from '@/components/charts/Figure';
import { type OpenRun, useRun } from '@/components/run/context';
import { figureNote } from '@/components/run/describe';
import { EventList } from '@/components/run/EventList';
import { whyUnrated } from '@/components/run/unrated';
import { countDisclosed } from '@/lib/analysis/disclosures';
import { wordsOf } from '@/lib/analysis/limits/describe';
import { isConfirmed } from '@/lib/analysis/limits/list';
import { sourceName } from '@/lib/analysis/phrases';
import { countOf } from '@/lib/text/numbers';
import { shown, visible } from '@/lib/text/visible';
import { Edge } from './Edge';
import { type GraphLayout, layOutGraph } from './layout';
import { growTurns } from './tree';
import { TurnBox } from './TurnBox';

export function HandoffGraph(): ReactNode {
  const open = useRun();
  const { roots, edges } = useMemo(() => growTurns(open), [open]);
  const narrowest = useMemo(() => layOutGraph(roots, 0), [roots]);

  if (!narrowest || roots.length === 0) {
    return (
      <section aria-label="Handoffs">
        <h2 className="section-title border-b pt-1 pb-2">Handoffs</h2>
        <p className="py-1 text-xs text-muted">
          {narrowest
            ? 'None are recorded.'
            : `Too dense to draw (${countOf(open.reading.hops.length, 'hop')}), so listed in order.`}
        </p>
        {edges.length > 0 && (
          <EventList label="Handoffs in order" seqs={edges} rowHeight={33} className="max-h-80 text-[13px]" />
        )}
      </section>
    );
  }

  const key = keyTo(open, narrowest, edges);
  return (
    <Figure title="Handoffs" caption={key} note={figureNote(open, key)}>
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
                <Edge placed={place} />
                <TurnBox placed={place} />
              </Fragment>
            ))}
          </svg>
        );
      }}
    </Figure>
  );
}

/** Explains the marks that this graph uses, and no others. */
function keyTo(
  { run, analysis, reading, hopAt, selected }: OpenRun,
  { placed }: GraphLayout,
  edges: readonly number[],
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
    edges.some((seq) => countDisclosed(run.events[seq]) > 0) && '◆ Private values disclosed.',
    turns.some((turn) => turn.again) && '↺ An agent that takes another turn is drawn again.',
  ]
    .filter(Boolean)
    .join(' ');
}
