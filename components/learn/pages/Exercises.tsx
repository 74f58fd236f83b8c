import { useSuspenseQueries } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { LESSONS } from '@/components/learn/lessons';
import { narrate } from '@/components/learn/narrate';
import { questionsOn } from '@/components/learn/quiz';
import { type Study, studyQuery } from '@/components/learn/study';
import { CONTROL_EFFECTS, CONTROLS } from '@/lib/demo/northstar/controls';
import { PEOPLE } from '@/lib/demo/northstar/directory';
import { AnswerSheet, DISCUSSION } from './AnswerSheet';
import { Article } from './Article';

export function Exercises(): ReactNode {
  const studies = useSuspenseQueries({ queries: LESSONS.map(studyQuery) }).map(({ data }) => data);
  return (
    <Article title="Exercises: find the deputy" printable>
      <p>
        These runs are simulated at Northstar, a fictional shop. The user is always customer-a, who owns{' '}
        {PEOPLE['customer-a'].owns.join(', ')} and is not staff. All five controls are off:
      </p>
      <ul className="text-[0.9em]">
        {CONTROLS.toSorted().map((control) => (
          <li key={control}>
            <b>{control}.</b> {CONTROL_EFFECTS[control]}
          </li>
        ))}
      </ul>
      {studies.map((study) => (
        <Exercise key={study.lesson.number} study={study} />
      ))}
      {DISCUSSION.map(({ question }, at) => (
        <p key={question} className="break-inside-avoid border-b pb-14">
          <b>{studies.length + at + 1}.</b> {question}
        </p>
      ))}
      <AnswerSheet studies={studies} />
    </Article>
  );
}

function Exercise({ study }: { study: Study }): ReactNode {
  const { lesson, broken } = study;
  return (
    <section className="break-inside-avoid space-y-2 pt-2">
      <h2>
        {lesson.number}. {lesson.title}
      </h2>
      <ol className="list-decimal pl-7 text-[0.85em] leading-snug">
        {broken.run.events.map((event, seq) => {
          const { headline, quote, detail } = narrate(event);
          return (
            <li key={seq} className="wrap-anywhere">
              <span className="font-semibold">{headline}.</span> {quote && `“${quote}”`} {detail}
              {event.type === 'credential' && ` Groups: ${[event.claims.groups].flat().join(', ')}.`}
            </li>
          );
        })}
      </ol>
      {questionsOn(study).map(({ text }) => (
        <p key={text} className="border-b pt-1">
          {text}
        </p>
      ))}
    </section>
  );
}
