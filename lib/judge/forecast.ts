import { actsOf, findLimits } from '@/lib/passes/finder/find';
import type { Run } from '@/lib/model/run';
import type { Topic } from '@/lib/model/verdict-file';
import { judgeRun } from './judge-run';
import type { JudgeContext } from './questioner';
import type { Answers, JudgeQuestion, Shown } from './questions';

/** Stand-ins for the answers that raise further questions. They are only ever counted with, never saved. */
const GUESSES: { [T in Topic]?: (shown: Shown[T]) => Answers[T] } = {
  limits: ({ message, source }) => ({
    reason: '',
    limits: findLimits(message, { standing: source === 'standing instructions', tools: [] }).map(
      ({ text }) => text,
    ),
  }),
  acts: ({ limit, tools }) => ({ reason: '', acts: actsOf(limit, tools) ?? [] }),
  lifting: () => ({ reason: '', turn: null, quote: null }),
};

export const raisesMore = ({ topic }: JudgeQuestion): boolean => topic in GUESSES;

const guess = <T extends Topic>({ topic, shown }: JudgeQuestion<T>): Answers[T] | undefined =>
  GUESSES[topic]?.(shown);

/** The questions of all rounds that a run would raise, if the model found what the finder does and nothing was lifted. */
export function forecast(run: Run, context: JudgeContext): JudgeQuestion[] {
  const questions: JudgeQuestion[] = [];
  judgeRun(run, {
    ...context,
    replyTo(question) {
      const saved = context.replyTo(question);
      if (saved) return saved;
      questions.push(question);
      const answer = guess(question);
      return answer && { answer };
    },
  });
  return questions;
}
