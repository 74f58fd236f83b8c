import { type ReactNode, useEffect, useState } from 'react';
import { useCapped } from '@/components/ui/Capped';
import { ErrorText, Loading, Notice } from '@/components/ui/Notice';
import { setParams, useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import type { Outcome } from '@/lib/guard';
import { REPLAY_CAVEATS } from '@/lib/analysis/replay/caveats';
import { replayRun, type RunSource } from '@/lib/release/browser/run-reader';
import type { ReplayedCall } from '@/lib/release/browser/run.worker';
import { countOf, formatCount } from '@/lib/text/numbers';
import { shown } from '@/lib/text/visible';
import { useRun } from './context';
import { EventLink } from './EventLink';
import { following } from './followed';
import { Assignment, sourceInWords } from './inspector/Targets';

const FIRST_ROWS = 20;

const ANSWERS: Partial<Record<Outcome, string>> = {
  allowed: 'Allow',
  needs_confirmation: 'Ask the user to confirm',
  denied_not_owner: 'Deny: the user does not own it',
  denied_no_matching_approval: 'Deny: no unused approval matches',
  denied_invalid_action: 'Deny: the call is malformed',
};

/** What the guard would have answered to each call that changes state, beside what happened. */
export function GuardReplay({ source }: { source: RunSource }): ReactNode {
  const { strict } = useParams(RUN);
  const { replayed, error } = useReplay(source, strict);
  const [rows, more] = useCapped(replayed ?? [], FIRST_ROWS);
  if (error) {
    return (
      <Notice tone="error" title="The guard could not be replayed on this run.">
        <ErrorText error={error} />
      </Notice>
    );
  }
  if (!replayed) return <Loading>Replaying the calls…</Loading>;
  if (replayed.length === 0)
    return (
      <p className="py-2 text-muted">
        No recorded call is known to change anything, so the guard has none to answer.
      </p>
    );
  const halted = replayed.filter(({ outcome }) => outcome !== 'allowed').length;
  const unknown = replayed.filter(({ answer }) => answer === null).length;

  return (
    <section aria-label="Guard replay" className="relative h-full overflow-y-auto text-[13px]">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 border-b py-0.5 text-xs">
        <span role="status" className="mr-auto text-muted">
          It would stop {formatCount(halted)} of {countOf(replayed.length, 'call')}
          {unknown > 0 && `; ${formatCount(unknown)} unknown`}
        </span>
        <label className="flex items-center gap-1.5 py-1">
          <input
            type="checkbox"
            checked={!strict}
            onChange={() => setParams({ strict: strict ? null : 1 }, { replace: true })}
          />
          The user’s words count as confirmed
        </label>
      </div>
      <table className="w-full table-fixed text-left wrap-anywhere [&_:is(td,th)]:py-1 [&_:is(td,th)]:pr-2 [&_td]:align-baseline">
        <thead className="text-xs text-muted [&_th]:font-normal">
          <tr>
            <th className="w-[30%]">Call</th>
            <th className="w-1/5">What happened</th>
            <th>The guard would</th>
          </tr>
        </thead>
        <tbody>
          {rows.map((answer) => (
            <Answer key={answer.seq} {...answer} />
          ))}
        </tbody>
      </table>
      {more}
      <p className="border-t pt-1 text-xs text-muted">{REPLAY_CAVEATS.join(' ')}</p>
    </section>
  );
}

function Answer({ seq, outcome, answer, targetAt, skipped }: ReplayedCall): ReactNode {
  const open = useRun();
  const call = open.run.events[seq];
  const target = open.analysis.designations.get(seq)?.[targetAt];
  if (call?.type !== 'call') return null;
  return (
    <tr className="border-t">
      <td>
        <EventLink seq={seq} params={target ? following(open, { seq, target }) : undefined} className="link">
          {shown(call.tool)}
        </EventLink>
      </td>
      <td>{call.succeeded === null ? 'Unknown' : call.succeeded ? 'Succeeded' : 'Did not succeed'}</td>
      <td>
        <p className={outcome === 'allowed' ? undefined : 'font-semibold'}>
          {answer === null ? 'Unknown: not every check could be made' : (ANSWERS[answer] ?? answer)}
        </p>
        {target && (
          <p>
            <Assignment target={target} />, {sourceInWords(target)}
          </p>
        )}
        {skipped.length > 0 && <p className="text-xs text-muted">Skipped: {skipped.join(', ')}</p>}
      </td>
    </tr>
  );
}

interface Replay {
  replayed?: ReplayedCall[];
  error?: unknown;
}

/** The last answers stay until the next arrive, so that the switch keeps its focus. */
function useReplay(source: RunSource, strict: boolean): Replay {
  const [latest, setLatest] = useState<Replay>({});
  useEffect(() => {
    let current = true;
    replayRun(source, strict).then(
      (replayed) => current && setLatest({ replayed }),
      (error: unknown) => current && setLatest({ error }),
    );
    return (): void => {
      current = false;
    };
  }, [source, strict]);
  return latest;
}
