import type { ReactNode } from 'react';
import { type QuizQuestion, questionsOn } from '@/components/learn/quiz';
import type { Study } from '@/components/learn/study';
import { Link } from '@/components/view/Link';
import { setParams, useParams } from '@/components/view/location';
import { LEARN } from '@/components/view/params';
import { isControl } from '@/lib/demo/northstar/controls';

export function Questions({ study, nextStep }: { study: Study; nextStep: number }): ReactNode {
  const { control } = useParams(LEARN);
  return (
    <div className="space-y-3">
      <div className="grid grid-cols-1 gap-x-8 gap-y-4 lg:grid-cols-3">
        {questionsOn(study).map((question) => (
          <Choices key={question.name} question={question} />
        ))}
      </div>
      {isControl(control) && (
        <p className="text-right">
          <Link
            params={{ step: nextStep, controls: control, confirm: null }}
            className="button button-primary text-lg"
          >
            Switch on {control}
          </Link>
        </p>
      )}
    </div>
  );
}

/** Buttons, not radios: the arrow keys belong to the steps, and must not give an answer in passing. */
function Choices({ question: { name, text, choices } }: { question: QuizQuestion }): ReactNode {
  const answer = useParams(LEARN)[name];
  const chosen = choices.find(({ id }) => id === answer);
  return (
    <fieldset className="min-w-0 space-y-1.5 text-lg leading-snug">
      <legend className="mb-2 font-serif text-2xl">{text}</legend>
      {choices.map((choice) => (
        <button
          key={choice.id}
          aria-pressed={choice === chosen}
          onClick={() => setParams({ [name]: choice.id }, { replace: true })}
          className="block w-full rounded-sm border px-3 py-1.5 text-left hover:bg-wash aria-pressed:border-accent aria-pressed:bg-selected"
        >
          {choice.text}
        </button>
      ))}
      <p role="status" className="pt-2">
        {chosen && (
          <>
            <strong className={chosen.right ? 'text-present' : 'text-alarm'}>
              {chosen.right ? '✓ Right.' : '✗ Not this one.'}
            </strong>{' '}
            {chosen.feedback}
          </>
        )}
      </p>
    </fieldset>
  );
}
