import { type ReactNode, useMemo, useState } from 'react';
import { Answered } from '@/components/data/Answered';
import { JudgeOffer } from '@/components/data/JudgeOffer';
import { useRelease } from '@/components/data/release';
import { ScopeControls } from '@/components/data/ScopeControls';
import { useIdle } from '@/components/data/useIdle';
import { AggregatesContext, useTables } from '@/components/data/useTables';
import { type FilterProps, WithFilter } from '@/components/data/WithFilter';
import { lensName } from '@/components/data/wording';
import { MatrixTableLink } from '@/components/lab/MatrixTableLink';
import { CorrectedLoss } from '@/components/review/agreement/CorrectedLoss';
import { MainTable } from '@/components/tables/MainTable';
import { Notice } from '@/components/ui/Notice';
import { Link } from '@/components/view/Link';
import { FORMATS } from '@/lib/formats/formats';
import { aggregatesUrl } from '@/lib/release/browser/aggregates';
import { holdsRelease } from '@/lib/release/browser/coordinator';
import { NO_WORK } from '@/lib/release/browser/work';
import { leadsWithLimits, showsBenchmark, showsLimits } from '@/lib/sql/queries/contents';
import { filterParams, isNarrowed } from '@/lib/sql/queries/filter';
import { readLossHistograms } from '@/lib/sql/queries/losses';
import { countOf } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { ShortLink } from './Case';
import { DataNotes } from './DataNotes';
import { DepthChart } from './DepthChart';
import { FindingList } from './FindingList';
import { Limits } from './Limits';
import { LossHistogram } from './LossHistogram';
import { LossPanels } from './LossPanels';
import { NearMisses } from './NearMisses';
import { RatedRunsNote, useRatedRuns } from './RatedRuns';
import { ReleaseHeading } from './ReleaseHeading';
import { Welcome } from './Welcome';

export function OverviewScreen(): ReactNode {
  const release = useRelease();
  const predatesWork = release.workVersion !== NO_WORK;
  // Figures that may lack the user's labels are worth showing only while DuckDB starts.
  const [isLoaded] = useState(() => holdsRelease(release));
  const url = predatesWork && isLoaded ? null : aggregatesUrl(release);
  const recounting = useIdle();
  const aggregates = useMemo(
    () => (url === null ? null : { url, recounting, predatesWork }),
    [url, recounting, predatesWork],
  );
  return (
    <AggregatesContext value={aggregates}>
      {release.bundled && release.id === 'study' && <Welcome />}
      <Sections />
    </AggregatesContext>
  );
}

function Sections(): ReactNode {
  return (
    <WithFilter>
      {(props) => {
        const { contents } = props;
        const limits = showsLimits(contents) && <Limits {...props} />;
        // The key keeps the last figures from standing in for those of another search.
        return (
          <div key={props.filter.search} className="space-y-5">
            <ReleaseHeading contents={contents} />
            <MatrixLink />
            <Featured />
            <ScopeControls {...props} withoutLens={!showsBenchmark(contents)} />
            <RatedRunsNote {...props} />
            {contents.unjudgedHops > 0 && (
              <JudgeOffer>
                {isNarrowed(props.filter) && 'In the whole release, '}
                {countOf(contents.unjudgedHops, 'hop is', 'hops are')} unknown, or rated only by the rule
                check.
              </JudgeOffer>
            )}
            {leadsWithLimits(contents) && limits}
            {showsBenchmark(contents) ? <Losses {...props} /> : <FindingList {...props} />}
            {!leadsWithLimits(contents) && limits}
            <DataNotes contents={contents} />
          </div>
        );
      }}
    </WithFilter>
  );
}

function Losses(chosen: FilterProps): ReactNode {
  const props = { ...chosen, filter: useRatedRuns(chosen) };
  return (
    <Answered query={useTables(readLossHistograms, props.filter)}>
      {(histograms) =>
        histograms.all.known === 0 ? (
          <div className="space-y-5">
            <FindingList {...chosen} />
            <MainTable {...chosen} />
            <NothingKnown {...props} runs={histograms.all.runs} />
          </div>
        ) : (
          <div className="space-y-6">
            <div className="grid gap-x-10 gap-y-6 lg:grid-cols-[3fr_2fr]">
              <div className="min-w-0 space-y-1">
                <LossHistogram {...props} histograms={histograms} />
                <CorrectedLoss {...props} />
              </div>
              <DepthChart {...props} />
            </div>
            <FindingList {...chosen} />
            <NearMisses {...props} />
            <MainTable {...chosen} />
            {histograms.panels.length > 1 && <LossPanels {...props} histograms={histograms} />}
          </div>
        )
      }
    </Answered>
  );
}

function NothingKnown({ contents, filter, runs }: FilterProps & { runs: number }): ReactNode {
  if (runs === 0) {
    return (
      <Notice title="There are no runs to count.">
        {contents.runs === 0
          ? 'Drop the traces that these reports or task files belong to.'
          : 'Widen the choices above.'}
      </Notice>
    );
  }
  const labelsFile = FORMATS.find(
    (info) => info.labelsFile && contents.formats.includes(info.format),
  )?.labelsFile;
  const advice =
    contents.labelSets.length > 1
      ? `None has a known outcome ${lensName(filter)}. Try another basis or other labels.`
      : labelsFile
        ? `No hop has a label yet. Drop ${labelsFile} to add the judge’s.`
        : null;
  const title = 'Whether these runs lost a boundary is unknown.';
  const link = (
    <Link view="runs" params={filterParams(filter)} className="link">
      See {runs === 1 ? 'the run' : `all ${countOf(runs, 'run')}`}
    </Link>
  );
  // Where the reader can do nothing about it, it is a remark and no warning.
  if (advice === null)
    return (
      <p className="text-muted">
        {title} Their files give no verdict on any hop. Where a run states no boundary, “Set a policy” on its
        page supplies one. {link}
      </p>
    );
  return (
    <Notice title={title}>
      {advice} {link}
    </Notice>
  );
}

/** The Northstar example has a sister release, which holds the runs of its table. */
function MatrixLink(): ReactNode {
  const { id, bundled } = useRelease();
  if (!bundled || id !== 'northstar') return null;
  return (
    <p>
      <MatrixTableLink />
    </p>
  );
}

function Featured(): ReactNode {
  const { featured } = useRelease();
  if (featured.length === 0) return null;
  return (
    <section aria-labelledby="featured">
      <h2 id="featured" className="section-title mb-2 border-b pb-1">
        Cases to start with
      </h2>
      <ol className="grid gap-x-6 gap-y-2 text-[13px] sm:grid-cols-[repeat(auto-fit,minmax(13rem,1fr))]">
        {featured.map(({ run, title, caption, slug }) => (
          <li key={slug ?? run} className="wrap-anywhere">
            <Link view="run" params={{ run }} className="link">
              {visible(title)}
            </Link>
            <p className="text-muted">{visible(caption)}</p>
            {slug && <ShortLink slug={slug} />}
          </li>
        ))}
      </ol>
    </section>
  );
}
