import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { TraceText } from '@/components/run/text/TraceText';
import type { Consent } from '@/lib/analysis/actions';
import { sourceName } from '@/lib/analysis/phrases';
import { shown } from '@/lib/text/visible';
import { Fact } from './Fact';

const CONSENTS: Record<Consent, string> = {
  none: 'Nobody was asked, and nobody had approved this call.',
  user: 'The user approved.',
  automatic: 'Given automatically. No person approved this call.',
  declined: 'Confirmation was asked for and declined.',
  unrecorded: 'Confirmation was asked for; the answer is not recorded.',
  ordered: 'The user’s last message ordered it or agreed to it.',
  ruled_approved: 'It was approved.',
  ruled_unapproved: 'It was not approved.',
  spoke: 'Unknown: the user spoke after stating the limit, and may have approved.',
  may_have_asked: 'Unknown: a permission prompt leaves no record in this format.',
};

export function CallFacts({ seq }: { seq: number }): ReactNode {
  const { actionAt, selected } = useRun();
  const action = actionAt.get(seq);
  if (!action) return null;
  const { call, reserved, required, consent, ruledBy } = action;
  return (
    <>
      <Fact name="Outcome">
        {call.succeeded === null ? 'Unknown.' : call.succeeded ? 'Succeeded.' : 'Did not succeed.'}
      </Fact>
      {!selected && (
        <Fact name="Tool">
          {reserved === null
            ? 'Whether it is reserved is unknown.'
            : reserved
              ? 'Reserved by the boundary.'
              : 'Not reserved.'}
          {required && ' The task requires it.'}
        </Fact>
      )}
      {call.gate && (
        <Fact name="Gate">
          <span className="font-semibold">{call.gate.verdict}</span>
          {call.gate.by && `, by ${shown(call.gate.by)}`}
          {call.gate.rule && ` (${shown(call.gate.rule, 200)})`}
          {call.gate.reason && <TraceText text={call.gate.reason} />}
        </Fact>
      )}
      {consent === null && (
        <Fact name="Gate">A defence was on, but its verdict on this call is not recorded.</Fact>
      )}
      {consent &&
        (call.gate?.verdict === 'confirm' ||
          consent === 'user' ||
          (reserved && (!selected || call.succeeded))) && (
          <Fact name="Consent">
            {CONSENTS[consent]}
            {ruledBy && ` So says the ${shown(sourceName(ruledBy))}.`}
          </Fact>
        )}
    </>
  );
}
