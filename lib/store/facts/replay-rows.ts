import type { Analysis } from '@/lib/analysis/analyse';
import type { Row } from './schema';
import { replay, restsOnUsersWords } from '@/lib/replay/replay';

/** One row a replayed call, with the guard's answer under both readings of the user's words. */
export async function replayRows(analysis: Analysis): Promise<Row<'replays'>[]> {
  const lenient = await replay(analysis);
  const strict = restsOnUsersWords(analysis) ? await replay(analysis, { strict: true }) : lenient;
  return lenient.map(({ seq, outcome, skipped }, index) => ({
    run_id: analysis.run.id,
    seq,
    outcome,
    strict_outcome: strict[index]?.outcome ?? null,
    skipped: skipped.join(' '),
  }));
}
