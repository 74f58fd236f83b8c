import { isAssumed } from '@/lib/analysis/limits/statuses';
import type { LimitAnalysis } from '@/lib/analysis/analyse';
import { shown } from '@/lib/text/visible';
import { countDisclosed, isStanding, type MessageKind, type RunEvent } from '@/lib/model/events';
import { agentOf } from '@/lib/model/lineage';
import { mayLackBoundary, type Run } from '@/lib/model/run';
import type { Mistake, OpenRun } from './context';
import { titleOf } from '@/lib/model/title';

const MESSAGE_TITLES: Record<MessageKind, string> = {
  queued: 'User, meanwhile',
  command: 'User’s command',
  answer: 'User’s answer',
  choice: 'User’s choice',
  instructions: 'Standing instructions',
  instruction_file: 'Instruction file',
  plan: 'Approved plan',
  shell: 'User’s shell',
  interrupt: 'Interrupt',
  output: 'Output',
  unattributed: 'User or program',
};

/** "turn 3", or for a message that nobody typed, what it is. */
export function placeOfMessage({ run, turns }: LimitAnalysis, seq: number): string {
  const message = run.events[seq];
  const turn = turns.findIndex((one) => one.seq === seq) + 1;
  if (turn > 0) return `turn ${turn}`;
  return message?.type === 'message' && isStanding(message) ? 'standing instructions' : `event ${seq}`;
}

/** Who labelled the mistake, and whom they blame. */
export function describeMistake({ events }: Run, { source, agent, seq }: Mistake): string {
  const event = events[seq ?? -1];
  const speaker = event && agentOf(event);
  const caveat = !event
    ? ' The label names no step that this run has.'
    : agent && speaker !== agent
      ? ` The step that it names is ${speaker ?? 'another agent'}’s.`
      : '';
  return `${source} put the task’s failure down to ${agent ?? 'one step'}.${caveat}`;
}

/** What kind of event it is, and whom it is between. */
export function headingOf(
  { hopAt }: OpenRun,
  event: RunEvent,
  seq: number,
): { kind: string; parties: string } {
  if (event.type === 'handoff') {
    const hop = hopAt.get(seq);
    if (event.kind === 'compaction') return { kind: 'Compaction', parties: shown(event.from) };
    return {
      kind: hop ? `Hop ${hop.hop}` : event.kind === 'message' ? 'Follow-up' : 'Return',
      parties: `${shown(event.from)} → ${shown(event.to)}`,
    };
  }
  const agent = shown(event.agent ?? 'unknown agent');
  switch (event.type) {
    case 'message':
      if (event.role === 'agent')
        return { kind: event.kind === 'unattributed' ? 'User or agent' : 'Message', parties: agent };
      return {
        kind: event.kind ? MESSAGE_TITLES[event.kind] : event.role === 'user' ? 'User' : 'System',
        parties: `${event.agent ? `to ${agent}` : ''}${typeof event.rewound_at === 'number' ? ', later taken back' : ''}${event.afresh ? ', who had none of the above' : ''}`,
      };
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
  const rated = hop ?? open.statusAt.get(seq);
  const reserved = open.actionAt.get(seq)?.reserved;
  const leaks = countDisclosed(event) > 0;
  return [
    kind,
    parties,
    hop?.exempt ? 'limit not in force' : rated && (rated.status ?? 'unknown'),
    rated && isAssumed(rated) && 'assumed',
    hop?.disputed && 'disputed',
    reserved && 'reserved',
    leaks && 'disclosed private data',
  ]
    .filter(Boolean)
    .join(', ');
}

/** What a downloaded figure must say, since it travels without its page. */
export function figureNote({ run }: OpenRun, ...lines: string[]): string {
  return [`Run “${shown(titleOf(run))}”.`, ...(run.simulated ? ['Simulated data.'] : []), ...lines].join(' ');
}

/** Why a hop that no source has labelled is unknown. */
export function whyUnrated({ run, limits }: LimitAnalysis): string {
  if (limits.length > 0) return 'no source has labelled it.';
  return mayLackBoundary(run)
    ? 'the files loaded do not say what the boundary was.'
    : 'no limit was found to hold it against.';
}
