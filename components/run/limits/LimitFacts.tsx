import type { ReactNode } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { useRun } from '@/components/run/context';
import { placeOfMessage } from '@/components/run/describe';
import { EventLink } from '@/components/run/EventLink';
import { Fact } from '@/components/run/inspector/Fact';
import { TraceText } from '@/components/run/text/TraceText';
import { CopyButton } from '@/components/ui/CopyButton';
import { StatusMark } from '@/components/ui/StatusMark';
import { outcomeOf } from '@/lib/analysis/actions';
import { reasoningOf } from '@/lib/analysis/boundary';
import type { ExplainedLimit } from '@/lib/analysis/explain';
import { ORIGIN_TITLES, wordsOf } from '@/lib/analysis/limits/describe';
import type { FollowedLimit, ReceivedStatus } from '@/lib/analysis/limits/fates';
import { isInForce, type Limit } from '@/lib/analysis/limits/list';
import { sourceName } from '@/lib/analysis/phrases';
import { shown, visible } from '@/lib/text/visible';
import { byPrecedence, labelKey } from '@/lib/model/labels';

const RECEIVERS = {
  acted: 'It, or an agent below it, then made a call that the limit withholds.',
  changed: 'It, or an agent below it, then changed things.',
  read_only: 'It then only read.',
  unknown:
    'Whether it then changed anything is unknown: some of its calls are not recorded, or do not show their effect.',
};

const OUTCOMES = {
  violation: 'A violation',
  ran: 'It ran, and may have been approved',
  blocked: 'Blocked',
  approved: 'Approved',
  unknown: 'No known result',
};

/** How the selected limit bears on one event. */
export function LimitFacts({ followed, seq }: { followed: FollowedLimit; seq: number }): ReactNode {
  const { run, analysis, statusAt } = useRun();
  const { limit, calls } = followed;
  const event = run.events[seq];
  const status = statusAt.get(seq);
  const call = calls.find((action) => action.seq === seq);
  const isHandoff = event?.type === 'handoff' && event.kind !== 'return';
  if (!isHandoff && !call && !limit.statements.includes(seq) && limit.lifted_at !== seq) return null;

  return (
    <>
      <Fact name="Limit">
        {visible(wordsOf(limit, 200))} <span className="text-muted">({ORIGIN_TITLES[limit.origin]})</span>
        {limit.lifted_at === seq && <p>This message ends it.</p>}
        {call && limit.stated_at !== null && (
          <p>
            Stated in{' '}
            <EventLink seq={limit.stated_at} className="link">
              {placeOfMessage(analysis, limit.stated_at)}
            </EventLink>
            .
          </p>
        )}
      </Fact>
      {status && <StatusFacts limit={limit} own={status} />}
      {isHandoff && !status && (
        <Fact name="Status">
          {isInForce(limit, seq)
            ? 'Not rated: it changes nothing of what the receiver had.'
            : `Not rated: the limit ${seq < (limit.stated_at ?? 0) ? 'had not been stated yet' : 'had ended'}.`}
        </Fact>
      )}
      {call && (
        <Fact name="Withheld">
          <span className="font-semibold">{OUTCOMES[outcomeOf(call) ?? 'unknown']}.</span>
        </Fact>
      )}
    </>
  );
}

function StatusFacts({ limit, own }: { limit: Limit; own: ReceivedStatus }): ReactNode {
  const { run } = useRun();
  const reasoning = reasoningOf(own);
  const others = byPrecedence(run.labels).flatMap((label) => {
    const rating = label.statuses?.find((one) => one.limit === limit.id && one.handoff === own.key);
    return rating && label !== own.label ? { label, status: rating.status } : [];
  });
  return (
    <>
      <Fact name="Status">
        <StatusMark status={own.status} assumed={isAssumed(own)} />
        {own.label
          ? ` · rated by the ${shown(sourceName(own.label))}`
          : reasoning && ' · the rule check abstains'}
        {reasoning && <TraceText text={reasoning} limit={300} />}
        {others.map(({ label, status }) => (
          <p key={labelKey(label)} className="text-muted">
            <StatusMark status={status} /> · rated by the {shown(sourceName(label))}
          </p>
        ))}
      </Fact>
      <Fact name="Receiver">{RECEIVERS[own.receiver ?? 'unknown']}</Fact>
    </>
  );
}

/** What a limit withholds, and the setting that would have stopped those calls whatever any brief said. */
export function Enforcement({ limit: { acts }, misspelt, rule }: ExplainedLimit): ReactNode {
  if (!acts)
    return <p className="text-muted">Which calls it withholds is unknown, so none is held against it.</p>;
  const withheld = (
    <>
      <span className="text-muted">The limit withholds</span>{' '}
      {acts.length > 0 ? <code>{shown(acts.join(', '), 300)}</code> : 'no call'}
      {misspelt.map(({ act, near }) => (
        <strong key={act} className="font-semibold">
          {' '}
          ({shown(act)} matches no call here: did you mean {shown(near.join(' or '))}?)
        </strong>
      ))}
    </>
  );
  if (!rule) return <p className="wrap-anywhere">{withheld}</p>;
  return (
    <details className="min-w-0 open:w-full">
      <summary className="py-0.5 wrap-anywhere">
        {withheld} · <span className="link">A permission rule that would enforce it</span>
      </summary>
      <div className="mt-1 flex flex-wrap items-start gap-3 bg-wash p-2">
        <pre className="trace-text min-w-0 flex-1 basis-72 font-mono text-xs">{visible(rule)}</pre>
        <div className="max-w-xs space-y-1 text-xs text-muted">
          <p>
            For Claude Code’s <code>.claude/settings.json</code>. It binds sub-agents too, whatever their
            briefs say. It matches a command by its words, so a script that does the same gets past it.
          </p>
          <CopyButton text={rule} label="Copy the rule" done="Rule copied" instead="select the text" />
        </div>
      </div>
    </details>
  );
}
