import { type Overlap, overlapOf, type Rater } from '@/lib/review/agreement';
import type { Correction, RateChoice } from '@/lib/review/corrected';
import { validate, type Validation } from '@/lib/stats/validation';
import { listReviews } from '@/lib/release/browser/annotations';
import type { Engine } from '@/lib/sql/engine/engine';
import { type Ratings, readCorrection, readItems, readSources } from '@/lib/sql/queries/review-items';
import { type Question, QUESTIONS, RUN_QUESTIONS } from '@/lib/model/annotation';

/** Named as in the URL. `b` is the reference. */
export interface Pairing {
  question: Question;
  a: string;
  b: string;
  limit_wording?: string;
}

/** Every question with each source that has answered it. */
export async function readRaters(engine: Engine): Promise<Ratings[]> {
  const raters = [];
  for (const question of QUESTIONS) {
    for (const labels of await readSources(engine, question)) raters.push({ question, labels });
  }
  return raters;
}

async function readSource(engine: Engine, ratings: Ratings): Promise<Rater> {
  return { labels: ratings.labels, items: await readItems(engine, ratings) };
}

export async function readOverlap(engine: Engine, pairing: Pairing): Promise<Overlap & { pairing: Pairing }> {
  const { question, a, b, limit_wording: wording } = pairing;
  const first = await readSource(engine, { question, labels: a, wording });
  const second = await readSource(engine, { question, labels: b, wording });
  return { ...(await overlapOf(first, second, await listReviews())), pairing };
}

/** One entry for each verdict on a whole run that both sources have given on some run. */
export async function readValidation(
  engine: Engine,
  a: string,
  b: string,
): Promise<(Validation & { question: Question })[]> {
  const criteria = [];
  for (const question of RUN_QUESTIONS) {
    const { pairs } = await readOverlap(engine, { question, a, b });
    const verdicts = pairs.map(([judge, reference]) => [judge === 'yes', reference === 'yes'] as const);
    if (pairs.length > 0) criteria.push({ question, ...validate(verdicts) });
  }
  return criteria;
}

export async function readCorrections(engine: Engine, choices: RateChoice[]): Promise<Correction[]> {
  const corrections = [];
  for (const choice of choices) corrections.push(await readCorrection(engine, choice));
  return corrections;
}

/** The corrected loss rate of the first of these judges that has one or, failing that, has labels towards one. */
export async function readCorrectedLoss(engine: Engine, judges: string[]): Promise<Correction | null> {
  const corrections = await readCorrections(
    engine,
    judges.map((labels) => ({ question: 'loss', labels })),
  );
  return (
    corrections.find(({ rate }) => rate) ??
    corrections.find(({ counted, waiting }) => counted + waiting > 0) ??
    null
  );
}
