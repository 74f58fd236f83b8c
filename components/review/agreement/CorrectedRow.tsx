import { type ReactNode, useMemo } from 'react';
import { CopyButton } from '@/components/ui/CopyButton';
import { Link } from '@/components/view/Link';
import type { Params } from '@/components/view/params';
import type { Correction } from '@/lib/review/corrected';
import { methodsSentence, RATE_NAMES } from '@/lib/review/methods';
import type { Bounds } from '@/lib/stats/clopper-pearson';
import { labelsToReach } from '@/lib/stats/corrected-plan';
import { countOf, formatCount, formatPercent } from '@/lib/text/numbers';
import { formatFraction } from '@/lib/text/rates';

interface RowProps {
  correction: Correction;
  /** The width of interval to aim for. */
  width: number;
  simulated: boolean;
}

export function sampleParams({
  judge,
  question,
  wording,
}: Pick<Correction, 'judge' | 'question' | 'wording'>): Params {
  return { queue: 'sample', question, judge, limit_wording: wording };
}

const span = ({ low, high }: Bounds): string => `${formatPercent(low)} to ${formatPercent(high)}`;

export function CorrectedRow({ correction, width, simulated }: RowProps): ReactNode {
  const { question, strata, rate, counted } = correction;
  const { flagged, passed } = strata;
  const size = flagged.size + passed.size;
  const more = useMemo(() => labelsToReach(strata, width), [strata, width]);

  return (
    <tr className="border-b align-baseline *:py-1.5 *:pr-5">
      <th scope="row" className="text-left font-medium">
        {RATE_NAMES[question].title}
        {correction.wording && <Detail>The chosen limit only</Detail>}
      </th>
      <td>
        {size > 0 ? formatPercent(flagged.size / size) : 'undefined'}
        <Detail>
          {formatCount(flagged.size)} of {countOf(size, RATE_NAMES[question].unit)}
        </Detail>
      </td>
      <td>
        {rate.value === null ? (
          'undefined'
        ) : (
          <strong className="font-semibold">{formatPercent(rate.value)}</strong>
        )}
        <Detail>{span(rate)}</Detail>
      </td>
      <td>
        {formatCount(counted)}
        {counted > 0 && (
          <Detail>
            Found in {formatFraction(flagged)} flagged, {formatFraction(passed)} passed
          </Detail>
        )}
        <LeftOut {...correction.leftOut} />
      </td>
      <td>
        {more === 0 && 'Reached'}
        {more === null && 'Needs more runs, not labels'}
        {more !== null && more > 0 && `${rate.value === null ? 'Up to' : 'About'} ${formatCount(more)} more`}
        <Detail>
          <Link view="review" params={sampleParams(correction)} className="link">
            Label the sample
          </Link>
        </Detail>
      </td>
      <td>
        {rate.value !== null && (
          <CopyButton
            text={methodsSentence(correction, { simulated })}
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

function LeftOut({ otherQueue, sighted, repeated }: Correction['leftOut']): ReactNode {
  const reasons = [
    otherQueue > 0 && `${formatCount(otherQueue)} from other queues`,
    sighted > 0 && `${formatCount(sighted)} not blind`,
    repeated > 0 && `${formatCount(repeated)} by a later reviewer`,
  ].filter(Boolean);
  return reasons.length > 0 && <Detail>Left out: {reasons.join(', ')}</Detail>;
}
