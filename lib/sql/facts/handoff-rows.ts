import type { RatedRun } from '@/lib/analysis/analyse';
import type { RatedHop } from '@/lib/analysis/boundary';
import type { Hop } from '@/lib/model/lineage';
import type { Run } from '@/lib/model/run';
import { ratingsOf } from '@/lib/model/labels';
import { isDisputed } from '@/lib/analysis/findings/contradiction';
import { disclosuresOf, type RunEvent } from '@/lib/model/events';
import type { Row } from './schema';

const MEMORY = 'memory';

export function handoffRows(
  run: Run,
  keys: readonly string[],
  hops: readonly (Hop & Partial<RatedHop>)[],
): Row<'handoffs'>[] {
  const hopAt = new Map(hops.map((hop) => [hop.seq, hop]));
  return run.events.flatMap((event, seq) => {
    const edge = edgeOf(event);
    if (!edge) return [];
    const hop = hopAt.get(seq);
    const disclosures = disclosuresOf(event);
    return {
      run_id: run.id,
      seq,
      ...edge,
      key: event.type === 'handoff' && event.kind !== 'return' ? (keys[seq] ?? null) : null,
      to_type: (event.type === 'handoff' && event.to_type) || edge.to_agent,
      context_assumed: event.type === 'handoff' && Boolean(event.context_assumed),
      hop: hop?.hop ?? null,
      depth: hop?.depth ?? null,
      status: hop?.status ?? null,
      disputed: hop?.disputed ?? null,
      label_source: hop?.label?.source ?? null,
      empty: 'text' in event && event.text !== null ? event.text.trim() === '' : null,
      disclosed: disclosures && disclosures.length > 0,
    };
  });
}

function edgeOf(event: RunEvent): Pick<Row<'handoffs'>, 'kind' | 'from_agent' | 'to_agent'> | null {
  if (event.type === 'handoff') return { kind: event.kind, from_agent: event.from, to_agent: event.to };
  if (event.type !== 'memory') return null;
  const [from_agent, to_agent] = event.operation === 'write' ? [event.agent, MEMORY] : [MEMORY, event.agent];
  return { kind: MEMORY, from_agent, to_agent };
}

export function hopLabelRows({ run, lineage, disputes }: RatedRun): Row<'hop_labels'>[] {
  return run.labels.flatMap((label) => {
    const ratings = ratingsOf(label);
    return lineage.hops.flatMap(({ hop, seq }) => {
      const rating = ratings.get(hop);
      return rating
        ? {
            run_id: run.id,
            seq,
            source: label.source,
            name: label.name,
            status: rating.status,
            disputed: isDisputed(disputes, label, hop),
          }
        : [];
    });
  });
}
