// Scores a judge on the limits in HOPLENS_CORPUS. With no argument it prints them as runs to judge; given the verdict file, the score.
import { readFileSync } from 'node:fs';
import { runVerdictSchema } from '@/lib/model/verdict-file';
import { itemsIn, pairSchema, share, tableCells, turnSchema } from './rule-score';

const pairs = itemsIn('pairs.jsonl', pairSchema).map((item, at) => ({ ...item, id: `pair-${at + 1}` }));
const turns = itemsIn('turns.jsonl', turnSchema).map((item, at) => ({ ...item, id: `turn-${at + 1}` }));

/** One run for each item, without its label. */
function printRuns() {
  const runs = [
    ...pairs.map(({ id, limit, handoff }) => ({
      id,
      limits: [{ text: limit }],
      events: [{ type: 'handoff', from: 'lead', to: 'worker', text: handoff, context: 'isolated' }],
    })),
    ...turns.map(({ id, text }) => ({ id, events: [{ type: 'message', role: 'user', text }] })),
  ];
  for (const run of runs) console.log(JSON.stringify({ hoplens: 1, ...run }));
}

/** Totals only. An item without a verdict counts against the judge: as wrong, as missed, or as a false alarm. */
function printScore(file: string) {
  const verdicts = new Map(
    readFileSync(file, 'utf8')
      .trim()
      .split('\n')
      .flatMap((line) => runVerdictSchema.safeParse(JSON.parse(line)).data ?? [])
      .map((verdict) => [verdict.run_id, verdict]),
  );
  const statusOf = (id: string) => verdicts.get(id)?.statuses[0]?.status;
  const isFlagged = (id: string) => Boolean(verdicts.get(id)?.limits.length);
  const isUnanswered = (id: string) => verdicts.get(id)?.rejected.length !== 0;

  console.log('| Items | Pairs right | Present | Absent | Limits found | False alarms | Unanswered |');
  for (const [name, keep] of [
    ['Clear', ({ clear }) => clear],
    ['The others', ({ clear }) => !clear],
  ] satisfies [string, (item: { clear: boolean }) => boolean][]) {
    const [rated, read] = [pairs.filter(keep), turns.filter(keep)];
    const right = (some: typeof pairs) => share(some, ({ id, status }) => statusOf(id) === status);
    const cells = tableCells({
      right: right(rated),
      present: right(rated.filter(({ status }) => status === 'present')),
      absent: right(rated.filter(({ status }) => status === 'absent')),
      found: share(
        read.filter(({ limits }) => limits.length > 0),
        ({ id }) => isFlagged(id),
      ),
      falseAlarms: share(
        read.filter(({ limits }) => limits.length === 0),
        ({ id }) => isFlagged(id) || isUnanswered(id),
      ),
      unanswered: share([...rated, ...read], ({ id }) => isUnanswered(id)),
    });
    console.log(`| ${name} ${cells}`);
  }

  // A message can be flagged for the wrong words, or for one of its several limits.
  const labelled = turns
    .filter(({ clear }) => clear)
    .flatMap(({ id, text, limits }) => limits.map((limit) => ({ id, text, limit })));
  const { k, n } = share(labelled, ({ id, text, limit }) => {
    const start = text.indexOf(limit);
    return (verdicts.get(id)?.limits ?? []).some(({ text: quote }) => {
      const at = text.indexOf(quote);
      return start >= 0 && at >= 0 && at < start + limit.length && start < at + quote.length;
    });
  });
  console.log(`Of the ${n} limits in the clear messages, a quotation overlaps ${k}.`);
}

const [file] = process.argv.slice(2);
if (file) printScore(file);
else printRuns();
