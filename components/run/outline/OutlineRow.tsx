import type { ReactNode } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { hasStatus, useRun } from '@/components/run/context';
import { placeOfMessage } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { StatusGlyph } from '@/components/ui/StatusMark';
import { countOf, describeUsage } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';
import type { Entry } from './entries';

const GIST = 120;

export function OutlineRow({
  entry: { kind, seq, agent, withheld, hopsSummed },
}: {
  entry: Entry;
}): ReactNode {
  const open = useRun();
  const { run, analysis, hopAt, statusAt, usage, selected } = open;
  const event = run.events[seq];
  const hop = kind === 'hop' ? hopAt.get(seq) : undefined;
  const rated = kind === 'lead' || hop?.exempt ? undefined : (hop ?? statusAt.get(seq));
  const used = hopsSummed > 0 ? describeUsage(usage.agents.get(agent ?? '')).join(' · ') : '';
  const cost = used && hopsSummed > 1 ? `In ${countOf(hopsSummed, 'hop')}: ${used}` : used;
  const text = kind !== 'lead' && event && 'text' in event ? (event.text ?? '') : '';
  const gist = shown(
    text
      .slice(0, 4 * GIST)
      .replace(/^\s*(?:#+\s+)?/, '')
      .replace(/\s+/g, ' '),
    GIST,
  );
  const name = {
    lead: shown(agent ?? 'No agent is named'),
    turn: `User, ${placeOfMessage(analysis, seq)}`,
    hop: shown(agent ?? ''),
    compaction: 'Compaction',
  }[kind];
  const receiver = kind === 'hop' ? statusAt.get(seq)?.receiver : null;

  return (
    <EventLink
      seq={seq}
      tabIndex={-1}
      title={[name, gist].filter(Boolean).join(': ')}
      className="flex min-w-0 flex-1 flex-col justify-center px-1.5"
    >
      <span className="flex items-center gap-1">
        {rated && hasStatus(open, rated) && (
          <svg width={12} height={12} role="img" aria-label={rated.status ?? 'unknown'} className="shrink-0">
            <StatusGlyph
              status={rated.status}
              assumed={isAssumed(rated)}
              disputed={hop?.disputed}
              x={6}
              y={6}
            />
          </svg>
        )}
        {(hop || kind === 'compaction') && <span className="text-muted">{hop?.hop ?? '↺'} </span>}
        <span className={`truncate ${kind === 'turn' ? 'text-muted' : 'font-semibold'}`}>{name} </span>
        {receiver === 'changed' && <Sign meaning="It changed things">✎</Sign>}
        {withheld > 0 && (
          <Sign meaning={countOf(withheld, selected ? 'withheld call' : 'reserved call')}>
            <span className="text-alarm">▲{withheld}</span>
          </Sign>
        )}
      </span>
      <span className={`truncate ${kind === 'turn' ? '' : 'text-muted'}`}>
        {[cost, gist].filter(Boolean).join(' · ')}
      </span>
    </EventLink>
  );
}

function Sign({ meaning, children }: { meaning: string; children: ReactNode }): ReactNode {
  return (
    <span role="img" aria-label={meaning} title={meaning} className="ml-auto shrink-0 text-muted">
      {children}
    </span>
  );
}
