import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { SimulatedNote } from '@/components/data/SimulatedNote';
import { useTables } from '@/components/data/useTables';
import { WithFilter } from '@/components/data/WithFilter';
import { questionsFor } from '@/components/review/queue-address';
import { WordingChooser } from '@/components/review/WordingChooser';
import { Agreement } from './Agreement';
import { CorrectedRates } from './CorrectedRates';
import { readRaters } from './readers';

export function AgreementPage(): ReactNode {
  const raters = useTables(readRaters);
  return (
    <WithFilter>
      {({ contents }) => (
        <Answered query={raters}>
          {(sources) => (
            <div className="space-y-5">
              <p className="prose-text">
                <SimulatedNote contents={contents} />
                How far the sources of labels agree, and what that does to{' '}
                {contents.judged > 0 ? 'the judge’s' : 'their'} rates.
              </p>
              {contents.byLimit > 0 && <WordingChooser />}
              <section aria-label="Agreement" className="space-y-3">
                <h2 className="section-title">Agreement</h2>
                <Agreement sources={sources} questions={questionsFor(contents)} />
              </section>
              <section aria-label="Corrected rates" className="space-y-3">
                <h2 className="section-title">Corrected rates</h2>
                <CorrectedRates sources={sources} simulated={contents.simulated > 0} />
              </section>
            </div>
          )}
        </Answered>
      )}
    </WithFilter>
  );
}
