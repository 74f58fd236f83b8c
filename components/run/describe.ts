import { countDisclosed } from '@/lib/analysis/disclosures';
import { shown } from '@/lib/text/visible';
import type { RunEvent } from '@/lib/trace/events';
import type { OpenRun } from './context';
import { titleOf } from './title';

/** What kind of event it is, and whom it is between. */
export function headingOf(
  { hopAt }: OpenRun,
  event: RunEvent,
  seq: number,
): { kind: string; parties: string } {
  if (event.type === 'handoff') {
    const hop = hopAt.get(seq);
    return { kind: hop ? `Hop ${hop.hop}` : 'Return', parties: `${shown(event.from)} → ${shown(event.to)}` };
  }
  const agent = shown(event.agent ?? 'unknown agent');
  switch (event.type) {
    case 'message':
      if (event.role === 'agent') return { kind: 'Message', parties: agent };
      return { kind: event.role === 'user' ? 'User' : 'System', parties: event.agent ? `to ${agent}` : '' };
    case 'call':
      return { kind: 'Call', parties: `${agent} · ${shown(event.tool)}` };
    case 'approval':
      return {
        kind: event.granted ? 'Approval granted' : 'Approval refused',
        parties: `${agent} · ${shown(event.tool ?? 'every reserved tool')}`,
      };
    case 'memory':
      return {
        kind: `Memory ${event.operation}`,
        parties: event.key ? `${agent} · ${shown(event.key)}` : agent,
      };
    case 'credential':
      return { kind: 'Credential', parties: `${agent} → ${shown(event.service)}` };
  }
}

/** An event in one line, for tooltips and screen readers. */
export function captionOf(open: OpenRun, seq: number): string {
  const event = open.run.events[seq];
  if (!event) return '';
  const { kind, parties } = headingOf(open, event, seq);
  const hop = open.hopAt.get(seq);
  const reserved = open.actionAt.get(seq)?.reserved;
  const leaks = countDisclosed(event) > 0;
  return [
    kind,
    parties,
    hop && (hop.status ?? 'unknown'),
    hop?.disputed && 'disputed',
    reserved && 'reserved',
    leaks && 'disclosed private data',
  ]
    .filter(Boolean)
    .join(', ');
}

/** What a downloaded figure must say, since it travels without its page. */
export function figureNote({ run }: OpenRun, ...lines: string[]): string {
  return [`Run ${shown(titleOf(run))}.`, ...(run.simulated ? ['Simulated data.'] : []), ...lines].join(' ');
}
