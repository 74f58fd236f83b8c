import { type ReactNode, useMemo } from 'react';
import { CopyButton } from '@/components/ui/CopyButton';
import { Link } from '@/components/view/Link';
import type { Params } from '@/components/view/params';
import type { Correction, RateChoice } from '@/lib/review/corrected';
import { formatFound, methodsSentence, RATE_NAMES } from '@/lib/review/methods';
import { DEFAULT_SEED } from '@/lib/review/sample';
import type { Bounds } from '@/lib/stats/rate';
import { labelsToReach } from '@/lib/stats/corrected-plan';
import { countOf, formatCount, formatPercent } from '@/lib/text/numbers';

interface RowProps {
  correction: Correction;
  /** The width of interval to aim for. */
  width: number;
  simulated: boolean;
}

/** Leads to the items that hold an estimate back, past those that anyone has labelled. */
export function sampleParams({ labels, question, wording, seed = DEFAULT_SEED }: RateChoice): Params {
  return {
    queue: 'sample',
    only: 'unlabelled',
    question,
    judge: labels,
    limit_wording: wording,
    seed: seed === DEFAULT_SEED ? null : seed,
  };
}

const span = ({ low, high }: Bounds): string => `${formatPercent(low)} to ${formatPercent(high)}`;

export function CorrectedRow({ correction, width, simulated }: RowProps): ReactNode {
  const { question, strata, rate, needed, counted, blind, waiting } = correction;
  const { flagged, passed } = strata;
  const size = flagged.size + passed.size;
  const more = useMemo(
    () => (rate ? labelsToReach(strata, width, rate.clustering) : undefined),
    [strata, width, rate],
  );
  const sentence = methodsSentence(correction, { simulated });
  const sample = sampleParams(correction);

  return (
    <tr className="border-b align-baseline *:py-1.5 *:pr-5">
      <th scope="row" className="text-left font-medium">
        {RATE_NAMES[question].title}
        {correction.wording && <Detail>The chosen limit only</Detail>}
      </th>
      <td>
        {size > 0 ? formatPercent(flagged.size / size) : 'nothing to count'}
        <Detail>
          {formatCount(flagged.size)} of {countOf(size, RATE_NAMES[question].unit)}
        </Detail>
      </td>
      <td>
        {rate ? <strong className="font-semibold">{formatPercent(rate.value)}</strong> : 'No estimate yet'}
        <Detail>
          {rate && span(rate)}
          {needed > 0 && (
            <Link view="review" params={sample} className="link">
              Label the next {countOf(needed, 'item')} of the sample
            </Link>
          )}
        </Detail>
      </td>
      <td>
        {formatCount(counted)}
        {counted > 0 && blind < counted && (
          <span className="text-muted">, {formatCount(blind)} of them blind</span>
        )}
        {rate && (
          <Detail>
            Found in {formatFound(flagged)} flagged, {formatFound(passed)} passed
          </Detail>
        )}
        {waiting > 0 && (
          <Detail>{formatCount(waiting)} more will count as the sample’s gaps are filled</Detail>
        )}
      </td>
      <td>
        {more === 0 && 'Reached'}
        {more === null && 'Probably needs more tasks too'}
        {more ? `About ${formatCount(more)} more` : null}
        {rate && counted < size && (
          <Detail>
            <Link view="review" params={sample} className="link">
              Label the sample
            </Link>
          </Detail>
        )}
      </td>
      <td className="whitespace-nowrap">
        {sentence && (
          <CopyButton
            text={sentence}
            label="Copy methods sentence"
            done="Copied"
            instead="let this page use the clipboard"
          />
        )}
      </td>
    </tr>
  );
}

function Detail({ children }: { children: ReactNode }): ReactNode {
  return <div className="text-xs text-muted">{children}</div>;
}
