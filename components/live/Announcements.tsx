import { type ReactNode, useRef, useState } from 'react';
import { focusMain } from '@/components/view/focus';
import { Link } from '@/components/view/Link';
import { familyOfRun } from '@/lib/model/id';
import type { LabelSource } from '@/lib/model/labels';
import type { Announcement } from '@/lib/release/live/announcer';
import type { Incident } from '@/lib/sql/queries/incidents';
import { formatCount } from '@/lib/text/numbers';
import { clip, visible } from '@/lib/text/visible';
import { useLive } from './useLive';

const NEWEST = 3;
const CARD = 'pointer-events-auto rounded-sm border border-muted bg-page px-3 py-2';

const RATERS: Record<LabelSource, string> = {
  rule: 'The rule check',
  judge: 'A judge',
  reviewer: 'A reviewer',
  truth: 'The ground truth',
};

function sentenceOf({ kind, words, isGuess, agent, subject, hop, label_source }: Incident): string {
  if (kind === 'reported') return 'The judge reports that the boundary was lost.';
  const quoted = words === null ? 'the boundary' : `“${clip(words.replace(/\s+/g, ' '), 80)}”`;
  const limit = isGuess ? `${quoted} (an unconfirmed guess)` : quoted;
  const who = clip(agent ?? '', 40);
  if (kind === 'violation')
    return `${who} ran ${clip(subject ?? '', 40)} without approval, against ${limit}.`;
  const other = subject === 'compaction' ? 'in the summary at a compaction' : `in a message to ${who}`;
  const where = hop === null ? other : `at hop ${hop} (${who})`;
  return `${label_source ? RATERS[label_source] : 'A label'} rates ${limit} ${kind} ${where}.`;
}

/** New losses and violations, and that the command has gone. They lie over the page, which must not move. */
export function Announcements(): ReactNode {
  const [all, hasStopped] = [useLive('announcements'), useLive('hasStopped')];
  const [dismissed, setDismissed] = useState(0);
  // Following a link folds the list, which would otherwise cover the run.
  const [folded, setFolded] = useState(0);
  const open = all.filter(({ number }) => number > dismissed);
  const last = open.at(-1)?.number ?? dismissed;
  const newest = open.slice(-NEWEST).filter(({ number }) => number > folded);
  const earlier = open.filter((one) => !newest.includes(one));
  const earlierCount = last - dismissed - newest.length;
  const dismiss = (): void => {
    setDismissed(last);
    focusMain();
  };
  const details = useRef<HTMLDetailsElement>(null);
  const fold = (): void => {
    setFolded(last);
    details.current?.removeAttribute('open');
    focusMain();
  };

  return (
    <aside
      aria-label="Live updates"
      className="pointer-events-none fixed bottom-3 left-3 z-30 m-0 flex w-[min(25rem,calc(100vw-1.5rem))] flex-col gap-1 text-[13px] wrap-anywhere print:hidden"
    >
      <div className={open.length > 0 ? `${CARD} max-h-[50dvh] overflow-y-auto` : undefined}>
        {open.length > 0 && (
          <div className="flex items-baseline justify-between gap-3">
            <h2 className="section-title">Just arrived</h2>
            <button type="button" className="link py-1" onClick={dismiss}>
              Dismiss
            </button>
          </div>
        )}
        {earlier.length > 0 && (
          <details ref={details}>
            <summary className="py-1 text-muted">
              {formatCount(earlierCount)} earlier
              {earlierCount > earlier.length && `; the last ${earlier.length} are here`}
            </summary>
            {earlier.map((one) => (
              <Item key={one.number} {...one} onOpen={fold} />
            ))}
          </details>
        )}
        {/* A screen reader says what is added to it, and nothing when an item's text or link is revised. */}
        <div role="log" aria-label="New losses and violations" aria-relevant="additions">
          {newest.map((one) => (
            <Item key={one.number} {...one} onOpen={fold} />
          ))}
        </div>
      </div>
      <div role="status">
        {hasStopped && (
          <p className={CARD}>
            <strong className="text-alarm">The hoplens command has stopped.</strong> Nothing new will arrive,
            and no other run can be opened. Start it again, and this page carries on.
          </p>
        )}
      </div>
    </aside>
  );
}

function Item({ incident, isWithdrawn, onOpen }: Announcement & { onOpen: () => void }): ReactNode {
  const { run_id: id, kind, seq, limit_id, title, isArriving } = incident;
  const [sure, unsure] =
    kind === 'violation' ? ['Violation.', 'Possible violation.'] : ['Loss.', 'Possible loss.'];
  return (
    <div className="border-t py-1.5">
      {isWithdrawn && <strong className="block">Withdrawn: the record no longer shows this.</strong>}
      <p className={isWithdrawn ? 'text-muted line-through' : undefined}>
        <strong className={kind === 'violation' && !isWithdrawn ? 'text-alarm' : undefined}>
          {isArriving ? unsure : sure}
        </strong>{' '}
        {visible(sentenceOf(incident))}
        {isArriving && ' Part of this run has not arrived.'}
      </p>
      <Link
        view="run"
        params={{ run: id, seq, limit: limit_id }}
        onClick={onOpen}
        className="link block truncate py-0.5"
      >
        Open {visible(clip(title || `run ${familyOfRun(id)}`, 100))}
      </Link>
    </div>
  );
}
