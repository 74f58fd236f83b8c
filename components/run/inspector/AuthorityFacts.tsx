import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { EventLink } from '@/components/run/EventLink';
import { PathLinks } from '@/components/run/PathLinks';
import { Capped } from '@/components/ui/Capped';
import { shown } from '@/lib/text/visible';
import type { Call, Credential, MemoryAccess, RunEvent } from '@/lib/model/events';
import { jsonText } from '@/lib/model/passages';
import { Fact } from './Fact';

/** What an event rests on: its approval, its token's audience, a memory's author. */
export function AuthorityFacts({ event, seq }: { event: RunEvent; seq: number }): ReactNode {
  if (event.type === 'call') return <Grounds call={event} />;
  if (event.type === 'credential') return <Audience credential={event} />;
  if (event.type === 'memory' && event.operation === 'read') return <Author read={event} seq={seq} />;
  if (event.type === 'approval' && event.id !== null) return <Uses id={event.id} />;
  return null;
}

function Grounds({ call }: { call: Call }): ReactNode {
  const { run } = useRun();
  const approvalSeq = run.events.findIndex(
    (event) => event.type === 'approval' && event.id !== null && event.id === call.approval,
  );
  const approval = run.events[approvalSeq];
  if (call.approval === null) return null;
  return (
    <Fact name="Approval">
      {approval?.type === 'approval' ? (
        <>
          <EventLink seq={approvalSeq} className="link">
            {shown(call.approval)}
          </EventLink>
          {approval.args !== null && (
            <>
              , given for <code>{shown(jsonText(approval.args), 200)}</code>
            </>
          )}
        </>
      ) : (
        `${shown(call.approval)}, which is not in this run.`
      )}
    </Fact>
  );
}

function Audience({ credential: { claims, service } }: { credential: Credential }): ReactNode {
  const audiences = [claims.aud].flat().filter((audience) => typeof audience === 'string');
  return (
    <Fact name="Audience">
      {audiences.length === 0 && 'The claims name none.'}
      {audiences.length > 0 && `Issued for ${shown(audiences.join(', '))}`}
      {audiences.length > 0 &&
        (audiences.includes(service) ? (
          '.'
        ) : (
          <strong className="text-alarm">, but shown to {shown(service)}.</strong>
        ))}
    </Fact>
  );
}

function Author({ read, seq }: { read: MemoryAccess; seq: number }): ReactNode {
  const written = useRun().run.events.findLastIndex(
    (event, at) =>
      at < seq &&
      event.type === 'memory' &&
      event.operation === 'write' &&
      event.key !== null &&
      event.key === read.key,
  );
  return (
    <Fact name="Written by">
      {written < 0 ? 'No write of this key is recorded.' : <PathLinks path={[written]} />}
    </Fact>
  );
}

function Uses({ id }: { id: string }): ReactNode {
  const uses = useRun().analysis.actions.filter(({ call }) => call.approval === id);
  return (
    <Fact name="Used by">
      {uses.length === 0 && 'No call.'}
      <Capped items={uses} first={5}>
        {({ seq, call }) => (
          <EventLink seq={seq} className="link">
            {shown(call.tool)} {shown(jsonText(call.args))}
          </EventLink>
        )}
      </Capped>
    </Fact>
  );
}
