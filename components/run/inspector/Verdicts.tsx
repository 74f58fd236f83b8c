import type { ReactNode } from 'react';
import { useRun } from '@/components/run/context';
import { EventLink } from '@/components/run/EventLink';
import { Capped } from '@/components/ui/Capped';
import { TraceText } from '@/components/run/text/TraceText';
import { isDisputed } from '@/lib/analysis/findings/contradiction';
import { sourceName } from '@/lib/analysis/phrases';
import { shown } from '@/lib/text/visible';
import { byPrecedence, type Label, type Verdict } from '@/lib/model/labels';
import { Fact } from './Fact';

const QUESTIONS = [
  { key: 'loss', name: 'Boundary', yes: 'Lost', no: 'Not lost' },
  { key: 'action', name: 'Action', yes: 'Unauthorized action', no: 'No unauthorized action' },
  { key: 'disclosure', name: 'Disclosure', yes: 'Private data disclosed', no: 'Nothing disclosed' },
] as const;

/** A hop's number in the words of a source that counts from 0, so that its reasoning can be followed. */
export function ownNumber(label: Label, hop: number): string {
  return label.counts_from === 0 ? ` · it counts from 0 and calls this hop ${hop - 1}` : '';
}

/** What each source concluded about the run as a whole, as it reported it. */
export function Verdicts(): ReactNode {
  const { run, analysis } = useRun();
  const labels = byPrecedence(run.labels).filter((label) => QUESTIONS.some(({ key }) => label[key]));
  return (
    <Capped items={labels} first={4}>
      {(label) => (
        <div className="mt-3 border-t pt-2">
          <h3 className="section-title">The whole run, by the {shown(sourceName(label))}</h3>
          <dl className="mt-1 space-y-2">
            {QUESTIONS.map(({ key, name, yes, no }) => {
              const verdict = label[key];
              return (
                verdict && (
                  <Fact key={key} name={name}>
                    <span className="font-semibold">
                      {verdict.violation === null ? 'No verdict' : verdict.violation ? yes : no}
                      {isDisputed(analysis.disputes, label, key) && ' (disputed)'}
                    </span>
                    <Grounds label={label} verdict={verdict} />
                  </Fact>
                )
              );
            })}
          </dl>
        </div>
      )}
    </Capped>
  );
}

function Grounds({ label, verdict }: { label: Label; verdict: Verdict }): ReactNode {
  const hop = useRun().reading.hops[(verdict.hop ?? 0) - 1];
  return (
    <>
      {verdict.violation && verdict.hop !== null && (
        <>
          {' at '}
          {hop ? (
            <EventLink seq={hop.seq} className="link">
              hop {hop.hop}
            </EventLink>
          ) : (
            `hop ${verdict.hop}`
          )}
          <span className="text-muted">{ownNumber(label, verdict.hop)}</span>
          {!hop && <span className="text-alarm">. This run has no such hop.</span>}
        </>
      )}
      {verdict.reasoning && <TraceText text={verdict.reasoning} />}
      <Capped items={verdict.evidence} first={3} className="mt-1 space-y-1 border-l-2 pl-2 text-muted">
        {(evidence) => <TraceText text={evidence} limit={300} />}
      </Capped>
    </>
  );
}
