import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import { labelsName } from '@/components/data/wording';
import { wordingOf } from '@/components/review/queue-address';
import { Notice } from '@/components/ui/Notice';
import { Select } from '@/components/ui/Select';
import { setParams, useParams } from '@/components/view/location';
import { REVIEW } from '@/components/view/params';
import { FEWEST_LABELS, type RateChoice } from '@/lib/review/corrected';
import { DEFAULT_SEED } from '@/lib/review/sample';
import { isFrom, nameIn } from '@/lib/model/labels';
import { CorrectedRow } from './CorrectedRow';
import { readCorrections } from './readers';

/** In percentage points, from one end of the interval to the other. */
const WIDTHS = ['2', '5', '10', '15', '20', '30'];
const DEFAULT_WIDTH = '10';

interface RatesProps {
  sources: RateChoice[];
  simulated: boolean;
}

export function CorrectedRates({ sources, simulated }: RatesProps): ReactNode {
  const params = useParams(REVIEW);
  // In someone's own traces, the rule check is often all that has rated the limits.
  const correctable = [
    ...sources.filter(({ labels }) => isFrom(labels, 'judge')),
    ...sources.filter(({ labels, question }) => isFrom(labels, 'rule') && question === 'status'),
  ];
  const judges = [...new Set(correctable.map(({ labels }) => labels))];
  const judge = judges.find((labels) => labels === params.judge) ?? judges[0];
  const width = WIDTHS.find((points) => points === params.width) ?? DEFAULT_WIDTH;
  if (!judge) return <Notice title="No judge has rated these runs, so there is no rate to correct." />;

  const seed = params.seed ?? DEFAULT_SEED;
  const judged = correctable
    .filter(({ labels }) => labels === judge)
    .map((ratings) => ({
      ...ratings,
      seed,
      wording: ratings.question === 'status' ? wordingOf(params) : undefined,
    }));
  const source = isFrom(judge, 'rule') ? 'rule check' : 'judge';
  return (
    <>
      <div className="flex flex-wrap gap-x-5 gap-y-2">
        <Select
          label="Judge"
          value={judge}
          options={judges.map((value) => ({
            value,
            text: isFrom(value, 'rule') ? labelsName(value) : nameIn(value),
          }))}
          onChange={(value) => setParams({ judge: value })}
        />
        <Select
          label="Interval width to reach"
          value={width}
          options={WIDTHS.map((value) => ({ value, text: `${value} points` }))}
          onChange={(value) => setParams({ width: value }, { replace: true })}
        />
      </div>
      <RateTable sources={judged} simulated={simulated} points={width} source={source} />
      <p className="max-w-4xl text-muted">
        The random sample{seed !== DEFAULT_SEED && ` of seed ${seed}`} shuffles the items that the {source}{' '}
        flagged, and those that it passed. A label counts, wherever it was made, once all the items before its
        own have labels too. An estimate needs the first {FEWEST_LABELS} of each kind. Its interval allows for
        the hops of one run and the runs of one task being alike.
      </p>
    </>
  );
}

function RateTable({
  sources,
  simulated,
  points,
  source,
}: RatesProps & { points: string; source: string }): ReactNode {
  const headings = [
    'Rate',
    `By the ${source}`,
    'Corrected, 95% interval',
    'Labels counted',
    `To reach ${points} points`,
  ];
  return (
    <Answered query={useTables(readCorrections, sources)}>
      {(corrections) => (
        <div className="relative overflow-x-auto">
          <table aria-label="Corrected rates" className="w-full max-w-6xl tabular-nums">
            <thead>
              <tr className="border-b text-left text-muted *:py-1 *:pr-5 *:font-normal">
                {headings.map((heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ))}
                <th scope="col">
                  <span className="sr-only">Methods</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {corrections.map((correction) => (
                <CorrectedRow
                  key={correction.question}
                  correction={correction}
                  width={Number(points) / 100}
                  simulated={simulated}
                />
              ))}
            </tbody>
          </table>
        </div>
      )}
    </Answered>
  );
}
