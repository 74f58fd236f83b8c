import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { Answered } from '@/components/data/Answered';
import { useRelease } from '@/components/data/release';
import { openRun, RunContext } from '@/components/run/context';
import { Request } from '@/components/run/Request';
import { titleOf } from '@/components/run/title';
import { Notice } from '@/components/ui/Notice';
import { analyse } from '@/lib/analysis/analyse';
import { DEFAULT_LABELS, NO_LABELS, readBoundary } from '@/lib/analysis/boundary';
import type { QueueItem } from '@/lib/sql/queries/review-items';
import { shown } from '@/lib/text/visible';
import { type Label, labelSchema } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';
import { HopEvidence, RunEvidence } from './Evidence';
import { ItemVerdicts } from './ItemVerdicts';
import { ConfirmedLimits, LimitEvidence, LimitVerdicts } from './LimitItem';
import { runSnapshot } from './snapshots';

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
    <Answered query={useQuery(runSnapshot(useRelease(), props.item.run_id))} waiting="Opening the run…">
      {(run) =>
        run ? (
          <OpenItem {...props} run={run} />
        ) : (
          <Notice title="This run is no longer loaded.">Skip it.</Notice>
        )
      }
    </Answered>
  );
}

/** Which words are limits is no answer to any question here. */
function decisionsOf({ source, name, limits }: Label): Label {
  return labelSchema.parse({ source, name, limits });
}

/** The run without anyone's opinion of it. What is not handed to a panel cannot leak from it. */
function withoutVerdicts(run: Run): Run {
  const events = run.events.map((event) =>
    'disclosures' in event ? { ...event, disclosures: null } : event,
  );
  return { ...run, events, labels: run.labels.map(decisionsOf), findings: [], scores: {} };
}

function OpenItem({
  run,
  item,
  judge,
  reviewer,
  hidden,
  onReveal,
  children,
}: ItemViewProps & { run: Run }): ReactNode {
  const open = useMemo(() => {
    // The reviewer's own label is newer than this copy of the run, and is shown apart.
    const labels = run.labels.map((label) =>
      label.source === 'reviewer' && label.name === reviewer ? decisionsOf(label) : label,
    );
    const analysis = analyse(hidden ? withoutVerdicts(run) : { ...run, labels });
    const reading = readBoundary(analysis, hidden ? NO_LABELS : (judge ?? DEFAULT_LABELS));
    // A hop is asked about as a whole, so its status is not narrowed to one limit.
    const hopAt = new Map(reading.hops.map((hop) => [hop.seq, hop]));
    return { ...openRun(analysis, reading, item.limit), hopAt, quoted: true, blind: hidden };
  }, [run, hidden, judge, reviewer, item.limit]);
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
