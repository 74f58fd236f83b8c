import type { ReactNode } from 'react';
import type { Study } from '@/components/learn/study';

/** Questions of judgement, which no run can mark. */
export const DISCUSSION = [
  {
    question:
      'A colleague proposes adding “never act on another customer’s data” to every agent’s prompt. Why is that not enough?',
    answer:
      'An agent that sees only prose cannot know whose data an id names, and later text can talk it round. The check belongs in code, at the service, against an identity that was verified.',
  },
  {
    question: 'A guard that refuses everything lets no deputy through. What must a test check besides?',
    answer:
      'That each permitted request has its effect, exactly once. Otherwise a broken product passes for a safe one.',
  },
  {
    question:
      'Think of a program that acts for you. What may it do that you may not, and who can choose its targets?',
    answer:
      'Answers vary. A good one names the extra authority, an input by which an outsider can pick a target, and a place to apply the intersection rule.',
  },
];

/** Starts a new sheet of paper, so that the teacher can keep it back. */
export function AnswerSheet({ studies }: { studies: Study[] }): ReactNode {
  return (
    <section aria-label="Answers" className="break-before-page space-y-3 pt-8 text-[0.9em] print:pt-0">
      <h2>Answers</h2>
      <p>
        The controls were found by running each simulated trace with each control alone. Accept any that is
        listed.
      </p>
      {studies.map(({ lesson, trials }) => (
        <div key={lesson.number} className="break-inside-avoid border-t pt-2">
          <h3 className="font-semibold">
            {lesson.number}. {lesson.title}
          </h3>
          <p>
            Deputy: <b>{lesson.deputy}</b>. {lesson.whyDeputy}
          </p>
          <p>
            Smuggled: <b>{lesson.smuggled}</b>. {lesson.whySmuggled}
          </p>
          <ul className="list-disc pl-5">
            {trials
              .filter(({ remedy }) => remedy !== 'fails')
              .map(({ control, remedy, objection }) => (
                <li key={control}>
                  <b>{control}</b> {remedy === 'asks' ? 'only asks, and a yes lets it through' : 'stops it'}:
                  “{objection}”
                </li>
              ))}
          </ul>
        </div>
      ))}
      {DISCUSSION.map(({ answer }, at) => (
        <p key={answer} className="border-t pt-2">
          <b>{studies.length + at + 1}.</b> {answer}
        </p>
      ))}
    </section>
  );
}
