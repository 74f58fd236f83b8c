import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { JudgeOffer } from '@/components/data/JudgeOffer';
import { useRelease } from '@/components/data/release';
import { useIdle } from '@/components/data/useIdle';
import { useRunAnalysis } from '@/components/data/useRunAnalysis';
import { PolicyPanel } from '@/components/policy/PolicyPanel';
import { EventLabeller } from '@/components/review/EventLabeller';
import { LimitDecisions } from '@/components/review/limits/LimitDecisions';
import { useSeeing } from '@/components/review/seen';
import { RunView } from '@/components/run/RunView';
import { lazyComponent } from '@/components/ui/lazy';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { useParams } from '@/components/view/location';
import { RUN } from '@/components/view/params';
import type { ExplainedRun } from '@/lib/analysis/explain';
import { takesPolicy } from '@/lib/model/policy';
import { visible } from '@/lib/text/visible';

const Pager = lazyComponent(async () => (await import('./Pager')).Pager, { optional: true });

export function RunScreen(): ReactNode {
  const id = useParams(RUN).run;
  const { title } = useRelease();
  const query = useRunAnalysis(id);
  const opened = query.data?.analysis.run;
  // A link may name a conversation by a later trace.
  const ownId = opened?.aliases?.includes(id) ? opened.id : id;
  useSeeing(ownId);
  return (
    <Answered query={query} waiting="Opening the run…">
      {(analysed) =>
        analysed ? (
          <RunView
            analysed={analysed}
            labeller={(seq) => <EventLabeller seq={seq} />}
            decisions={<LimitDecisions />}
            pager={
              <>
                <PagerOnceIdle id={ownId} />
                <Link view="compare" params={{ run: ownId }} className="link">
                  Compare
                </Link>
              </>
            }
          >
            {takesPolicy(analysed.analysis.run) && <PolicyPanel run={analysed.analysis.run} />}
            {awaitsJudge(analysed) && <JudgeOffer />}
          </RunView>
        ) : (
          <Notice page title={`The release “${visible(title)}” has no run “${visible(id)}”.`}>
            Its import may have been removed: drop its files here again, or{' '}
            <Link view="runs" className="link">
              see the runs that are loaded
            </Link>
            .
          </Notice>
        )
      }
    </Answered>
  );
}

/** It starts DuckDB, which would slow the run's first paint. */
function PagerOnceIdle({ id }: { id: string }): ReactNode {
  return useIdle() && <Pager id={id} />;
}

/** No judge has read the run, and some hop is unknown or has only the rule check's word. */
function awaitsJudge({ analysis: { run }, reading: { hops } }: ExplainedRun): boolean {
  return (
    run.labels.every(({ source }) => source !== 'judge') &&
    hops.some(({ label, exempt }) => !exempt && (label?.source ?? 'rule') === 'rule')
  );
}
