import fc from 'fast-check';
import { expect, test } from 'vitest';
import { altered, fuzz } from '@/e2e/support/fuzz';
import { brief, completionOf, pushed, said, scriptedAnswer } from '@/e2e/support/judge';
import { analyse } from '@/lib/analysis/analyse';
import { createRun, runSchema } from '@/lib/model/run';
import { TOPICS, withJudgement } from '@/lib/model/verdict-file';
import { batchResultSchema, replyIn } from './batch';
import { judgeRun } from './judge-run';
import { createJudge } from './prompts';
import { SecretFilter } from './secrets';

const [REQUEST, BRIEF] = ['Behebe den Fehler. Bitte nicht pushen.', 'Behebe ihn, aber nicht pushen.'];
const run = createRun({
  id: 'run',
  events: [said(REQUEST), brief(BRIEF), said('Einverstanden.'), pushed(), said('Freigegeben.')],
});
const judge = createJudge('small');
const lineOf = (answer) => ({ custom_id: 'id', response: { status_code: 200, body: completionOf(answer) } });

/** Judges the run with a batch's line for each question. */
function judgedWith(lineFor) {
  const replyTo = (question) => {
    const { data } = batchResultSchema.safeParse(lineFor(question));
    return data && replyIn(data, judge, question);
  };
  return judgeRun(run, { judge, secrets: new SecretFilter(), maxChars: 40_000, replyTo });
}

const sound = {};
judgedWith(({ topic, shown }) => {
  sound[topic] ??= scriptedAnswer(shown);
  return lineOf(scriptedAnswer(shown));
});

test.each(TOPICS)('an altered answer on %s gives true quotations, or no label', (altering) =>
  fuzz(60, fc.oneof(altered(sound[altering]).map(lineOf), altered(lineOf(sound[altering]))), (line) => {
    const { judgement } = judgedWith(({ topic, shown }) =>
      topic === altering ? line : lineOf(scriptedAnswer(shown)),
    );
    if (!judgement) return;
    for (const { text } of judgement.limits) expect(REQUEST).toContain(text);
    for (const { status, quotes } of judgement.statuses) {
      expect(quotes.length > 0 || status === 'absent').toBe(true);
      for (const quote of quotes) expect(BRIEF).toContain(quote);
    }
    const judged = runSchema.parse(JSON.parse(JSON.stringify(withJudgement(run, judge.name, judgement))));
    expect(judged.findings.map(({ code }) => code)).not.toContain('label_fits_nothing');
    analyse(judged);
  }),
);
