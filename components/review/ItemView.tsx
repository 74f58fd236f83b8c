import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { Answered } from '@/components/data/Answered';
import { useRelease } from '@/components/data/release';
import { openRun, RunContext } from '@/components/run/context';
import { Request } from '@/components/run/Request';
import { Notice } from '@/components/ui/Notice';
import { titleOf } from '@/lib/model/title';
import type { QueueItem } from '@/lib/sql/queries/review-items';
import { shown } from '@/lib/text/visible';
import { HopEvidence, RunEvidence } from './Evidence';
import { ItemVerdicts } from './ItemVerdicts';
import { ConfirmedLimits, LimitEvidence, LimitVerdicts } from './LimitItem';
import { type RunSnapshot, runSnapshot } from './snapshots';

interface ItemViewProps {
  item: QueueItem;
  judge: string | null;
  reviewer: string;
  hidden: boolean;
  onReveal: () => void;
  /** What to know before answering. */
  children: ReactNode;
}

export function ItemView(props: ItemViewProps): ReactNode {
  return (
    <Answered
      query={useQuery(runSnapshot(useRelease(), props.item.run_id, props.reviewer, props.judge))}
      waiting="Opening the run…"
    >
      {(snapshot) =>
        snapshot ? (
          <OpenItem {...props} snapshot={snapshot} />
        ) : (
          <Notice title="This run is no longer loaded.">Skip it.</Notice>
        )
      }
    </Answered>
  );
}

function OpenItem({
  snapshot,
  item,
  hidden,
  onReveal,
  children,
}: ItemViewProps & { snapshot: RunSnapshot }): ReactNode {
  const { run } = snapshot;
  const explained = hidden ? snapshot.blind : snapshot.revealed;
  const open = useMemo(() => {
    // A hop is asked about as a whole, so its status is not narrowed to one limit.
    const hopAt = new Map(explained.reading.hops.map((hop) => [hop.seq, hop]));
    return { ...openRun(explained, item.limit), hopAt, quoted: true, blind: hidden };
  }, [explained, hidden, item.limit]);
  const hop = open.hopAt.get(item.seq ?? -1);
  const limit = open.analysis.limits.find(({ id }) => id === item.limit);
  const limitAt = limit && item.seq !== null ? { limit, seq: item.seq } : null;
  if (item.question === 'status' && !limitAt)
    return <Notice title="This run no longer has this limit.">Skip it.</Notice>;

  return (
    <RunContext value={open}>
      <article aria-label="Item" className="space-y-3">
        <p className="flex flex-wrap justify-between gap-x-5 text-[13px] wrap-anywhere">
          <span>
            {run.simulated && <strong className="font-semibold">Simulated data. </strong>}
            {shown(titleOf(run))}
            {hop && ` · hop ${hop.hop} of ${open.reading.hops.length}`}
          </span>
          <span className="text-muted">{children}</span>
        </p>
        {!limitAt && <Request />}
        {!limitAt && open.limits.length > 0 && <ConfirmedLimits seq={item.seq} />}
        <div
          className={`grid grid-cols-1 items-start gap-x-6 gap-y-4 ${limitAt ? 'lg:grid-cols-[minmax(0,4fr)_minmax(0,1fr)]' : 'lg:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]'}`}
        >
          {limitAt ? (
            <LimitEvidence {...limitAt} />
          ) : hop ? (
            <HopEvidence hop={hop} />
          ) : (
            <RunEvidence question={item.question} />
          )}
          <section aria-label="Verdicts" className="text-[13px] lg:border-l lg:pl-6">
            <h3 className="section-title mb-1">Verdicts</h3>
            {hidden ? (
              <p className="text-muted">
                Hidden until you answer.{' '}
                <button type="button" className="link" onClick={onReveal}>
                  Show them now
                </button>
              </p>
            ) : limitAt ? (
              <LimitVerdicts {...limitAt} />
            ) : (
              <ItemVerdicts hop={hop} />
            )}
          </section>
        </div>
      </article>
    </RunContext>
  );
}
