import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import { labelsName } from '@/components/data/wording';
import { wordingOf } from '@/components/review/queue-address';
import { Notice } from '@/components/ui/Notice';
import { Select } from '@/components/ui/Select';
import { Link } from '@/components/view/Link';
import { setParams, useParams } from '@/components/view/location';
import { REVIEW } from '@/components/view/params';
import type { Answer, Overlap } from '@/lib/review/agreement';
import { RATE_NAMES } from '@/lib/review/methods';
import type { Ratings } from '@/lib/sql/queries/review-items';
import { countOf, formatCount } from '@/lib/text/numbers';
import { HOP_STATUSES, isFrom, type LabelSource } from '@/lib/model/labels';
import type { Question } from '@/lib/model/annotation';
import { type AnswerClass, ConfusionMatrix } from './ConfusionMatrix';
import { JudgeValidation } from './JudgeValidation';
import { type Pairing, readOverlap } from './readers';

const alone = (answer: Answer): AnswerClass => ({ name: answer, answers: [answer] });
const LOST: AnswerClass = { name: 'lost', answers: ['weakened', 'absent'] };

const STATUS_QUESTIONS: Partial<Record<Question, string>> = {
  hop: 'Status of a hop',
  status: 'Status of a limit',
};

const STATUS_MATRICES = [
  { title: 'By status', classes: HOP_STATUSES.map(alone) },
  { title: 'Present against lost', classes: [alone('present'), LOST] },
];
const RUN_MATRICES = [{ title: 'By verdict', classes: [alone('yes'), alone('no')] }];

/** The source that the URL names, or else the first of the preferred kinds. */
function choose(offered: string[], named: string | null, kinds: LabelSource[]): string | undefined {
  const preferred = kinds.flatMap((kind) => offered.filter((labels) => isFrom(labels, kind)));
  return offered.find((labels) => labels === named) ?? preferred[0];
}

export function Agreement({
  sources,
  questions: offered,
}: {
  sources: Ratings[];
  questions: Question[];
}): ReactNode {
  const params = useParams(REVIEW);
  const raters = (asked: string | undefined): string[] =>
    sources.filter(({ question }) => question === asked).map(({ labels }) => labels);
  const questions = offered.filter((asked) => raters(asked).length > 1);
  const question = questions.find((asked) => asked === params.question) ?? questions[0];
  const a = choose(raters(question), params.a, ['judge', 'rule', 'reviewer', 'truth']);
  const others = raters(question).filter((labels) => labels !== a);
  const b = choose(others, params.b, ['reviewer', 'truth', 'judge', 'rule']);
  if (!question || !a || !b) {
    return (
      <Notice title="No question has labels from two sources.">
        <Link params={{ page: null }} className="link">
          Label some items
        </Link>{' '}
        to compare them.
      </Notice>
    );
  }

  const options = (names: string[]): { value: string; text: string }[] =>
    names.map((value) => ({ value, text: labelsName(value) }));
  return (
    <>
      <div className="flex flex-wrap gap-x-5 gap-y-2">
        <Select
          label="Question"
          value={question}
          options={questions.map((value) => ({
            value,
            text: STATUS_QUESTIONS[value] ?? RATE_NAMES[value].title,
          }))}
          onChange={(value) => setParams({ question: value })}
        />
        <Select
          label="Source"
          value={a}
          options={options(raters(question))}
          onChange={(value) => setParams({ a: value })}
        />
        <Select
          label="Reference"
          value={b}
          options={options(others)}
          onChange={(value) => setParams({ b: value })}
        />
      </div>
      <Matrices
        question={question}
        a={a}
        b={b}
        limit_wording={question === 'status' ? wordingOf(params) : undefined}
      />
      <JudgeValidation a={a} b={b} />
    </>
  );
}

function Matrices(asked: Pairing): ReactNode {
  return (
    <Answered query={useTables(readOverlap, asked)}>
      {({ pairing, ...overlap }) =>
        overlap.pairs.length === 0 ? (
          <Notice title="These two sources have rated no item in common." />
        ) : (
          <div className="space-y-2">
            <div className="flex flex-wrap items-start gap-x-12 gap-y-4">
              {(pairing.question in STATUS_QUESTIONS ? STATUS_MATRICES : RUN_MATRICES).map((matrix) => (
                <ConfusionMatrix key={matrix.title} {...matrix} pairing={pairing} pairs={overlap.pairs} />
              ))}
            </div>
            <Coverage {...overlap} unit={RATE_NAMES[pairing.question].unit} />
          </div>
        )
      }
    </Answered>
  );
}

function Coverage({
  pairs,
  stratified,
  picked,
  unrecorded,
  notBlind,
  unit,
}: Overlap & { unit: string }): ReactNode {
  const origins = [
    stratified > 0 &&
      `${formatCount(stratified)} from a stratified sample, which draws evenly on both verdicts`,
    picked > 0 && `${formatCount(picked)} from a hand-picked queue`,
  ].filter(Boolean);
  return (
    <p className="max-w-4xl text-muted">
      Both rated {countOf(pairs.length, unit)}. A count leads to its items.{' '}
      {origins.length > 0 && (
        <>
          <strong className="font-semibold text-ink">These are not representative of the release:</strong>{' '}
          {origins.join(', and ')}.{' '}
        </>
      )}
      {unrecorded > 0 &&
        `The labels on ${formatCount(unrecorded)} came with the runs, and do not say how their items were chosen, so they may not be representative. `}
      {notBlind > 0 && `On ${formatCount(notBlind)}, a reviewer could see another verdict.`}
    </p>
  );
}
