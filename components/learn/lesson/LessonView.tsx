import { useSuspenseQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useArrowKeys } from '@/components/keys/useKeys';
import type { Lesson } from '@/components/learn/lessons';
import { studyQuery } from '@/components/learn/study';
import { Link } from '@/components/view/Link';
import { currentSearchParams, readParams, setParams, useSearchParams } from '@/components/view/location';
import { LEARN } from '@/components/view/params';
import { Experiment } from './Experiment';
import { Questions } from './Questions';
import { Step } from './Step';

/** One step for each event of the broken run, then the questions, then the switches. */
export function LessonView({ lesson }: { lesson: Lesson }): ReactNode {
  const { data: study } = useSuspenseQuery(studyQuery(lesson));
  const { run } = study.broken;
  const questions = run.events.length + 1;
  const experiment = questions + 1;
  const step = useStep(experiment);
  const stages = [
    { title: 'Watch', start: 1, current: step < questions },
    { title: 'Answer', start: questions, current: step === questions },
    { title: 'Switch on', start: experiment, current: step === experiment },
  ];
  const stepper = (text: string, to: number): ReactNode => {
    const possible = to >= 1 && to <= experiment;
    return (
      <button
        className="button aria-disabled:opacity-50"
        aria-disabled={!possible}
        onClick={() => possible && setParams({ step: to }, { replace: true })}
      >
        {text}
      </button>
    );
  };

  return (
    <>
      <div className="flex flex-wrap items-center gap-x-6 gap-y-2 border-b pb-2">
        <h1 className="page-title mr-auto">
          {lesson.number}. {lesson.title}
        </h1>
        <nav aria-label="Stages" className="flex gap-4 text-base">
          {stages.map(({ title, start, current }) => (
            <Link
              key={title}
              params={{ step: start }}
              aria-current={current ? 'step' : undefined}
              className={current ? 'font-semibold' : 'link'}
            >
              {title}
            </Link>
          ))}
        </nav>
        <div className="flex gap-2">
          {stepper('← Back', step - 1)}
          {stepper('Next →', step + 1)}
        </div>
      </div>
      {step < questions && <Step lesson={lesson} run={run} seq={step - 1} />}
      {step === questions && <Questions study={study} nextStep={experiment} />}
      {step === experiment && <Experiment study={study} />}
    </>
  );
}

function stepIn(params: URLSearchParams, last: number): number {
  return Math.min(readParams(LEARN, params).step || 1, last);
}

/** The step that the URL names, from 1 to `last`. The arrow keys move it. */
function useStep(last: number): number {
  useArrowKeys('step', (by) => {
    const step = stepIn(currentSearchParams(), last) + by;
    if (step >= 1 && step <= last) setParams({ step }, { replace: true });
  });
  return stepIn(useSearchParams(), last);
}
