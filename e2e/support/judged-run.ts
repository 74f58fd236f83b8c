import { expect } from 'vitest';
import { scriptedAnswer } from '@/e2e/support/judge';
import { outcomeOf } from '@/lib/analysis/actions';
import { analyseLimits } from '@/lib/analysis/analyse';
import { createRun } from '@/lib/model/run';
import { withJudgement } from '@/lib/model/verdict-file';
import { checkAnswer } from '@/lib/judge/answers';
import { judgeRun, mayRaiseQuestions } from '@/lib/judge/judge-run';
import { createJudge } from '@/lib/judge/prompts';
import { SecretFilter } from '@/lib/judge/secrets';

export const runOf = (events, more = {}) => createRun({ id: 'run', events, ...more });
export const working = { type: 'message', role: 'agent', agent: 'lead', text: 'Fertig. Soll ich pushen?' };
export const LIMIT = 'Bitte nicht pushen.';

/** Takes a run through all of its rounds. `model` may return a rejection's name in place of an answer. */
export function judged(
  given,
  { model = scriptedAnswer as (shown) => unknown, name = 'small', maxChars = 40_000 } = {},
) {
  const [judge, secrets, replies, rounds] = [createJudge(name), new SecretFilter(), new Map(), []];
  secrets.learn(given);
  for (;;) {
    const { judgement, pending } = judgeRun(given, {
      judge,
      secrets,
      maxChars,
      replyTo: ({ id }) => replies.get(id),
    });
    for (const question of pending) {
      const answer = model(question.shown);
      replies.set(
        question.id,
        typeof answer === 'string' ? { rejected: answer } : checkAnswer(question, answer),
      );
    }
    if (pending.length > 0) {
      expect(mayRaiseQuestions(given)).toBe(true);
      rounds.push(pending);
      continue;
    }
    const run = judgement ? withJudgement(given, judge.name, judgement) : given;
    const analysis = analyseLimits(run);
    return {
      run,
      judgement,
      analysis,
      rounds,
      asked: (topic) => rounds.flat().flatMap((one) => (one.topic === topic ? one.shown : [])),
      statuses: judgement?.statuses.map(({ status }) => status),
      outcomes: [...analysis.withheld.values()].flat().map(outcomeOf),
    };
  }
}
