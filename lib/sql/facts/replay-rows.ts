import type { Analysis } from '@/lib/analysis/analyse';
import type { Row } from './schema';
import { answerOf, replay, restsOnUsersWords } from '@/lib/analysis/replay/replay';

/** One row a replayed call, with the guard's answer under both readings of the user's words. */
export async function replayRows(analysis: Analysis): Promise<Row<'replays'>[]> {
  const lenient = await replay(analysis);
  const strict = restsOnUsersWords(analysis) ? await replay(analysis, { strict: true }) : lenient;
  const strictAnswers = strict.map(answerOf);
  return lenient.map((replayed, index) => ({
    run_id: analysis.run.id,
    seq: replayed.seq,
    outcome: answerOf(replayed),
    strict_outcome: strictAnswers[index] ?? null,
    skipped: replayed.skipped.join(' '),
  }));
}
