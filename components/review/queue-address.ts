import type { inferParserType } from 'nuqs/server';
import { listFilterOf } from '@/components/data/cell-subset';
import { readParams } from '@/components/view/location';
import { REVIEW } from '@/components/view/params';
import type { Selection } from '@/lib/sql/queries/review-queue';
import { DEFAULT_SEED } from '@/lib/review/sample';
import { type Contents, leadsWithLimits } from '@/lib/sql/queries/contents';
import { type Question, QUESTIONS } from '@/lib/model/annotation';

type ReviewParams = inferParserType<typeof REVIEW>;

/** The first is the one to open on. Of a benchmark's one boundary, `status` would only repeat `hop`. */
export function questionsFor(contents: Contents): [Question, ...Question[]] {
  const first = contents.byLimit > 0 && leadsWithLimits(contents) ? 'status' : 'hop';
  return [
    first,
    ...QUESTIONS.filter((question) => question !== first && (question !== 'status' || contents.byLimit > 0)),
  ];
}

export function questionOf(params: ReviewParams, contents: Contents): Question {
  const offered = questionsFor(contents);
  return offered.find((question) => question === params.question) ?? offered[0];
}

/** The words that the question about limits is confined to. Several make a filter of runs, and no such choice. */
export function wordingOf({ limit_wording: chosen }: ReviewParams): string | undefined {
  return (chosen.length === 1 && chosen[0]) || undefined;
}

/** The queue that the URL names, or else the random sample. */
export function selectionOf(search: URLSearchParams, contents: Contents): Selection {
  const params = readParams(REVIEW, search);
  const kind = params.queue;
  switch (kind) {
    case 'disputed':
    case 'rule':
    case 'judges':
      return { kind };
    case 'runs':
      return { kind, filter: listFilterOf(search, contents) };
    case 'pair':
      return {
        kind,
        a: { labels: params.a ?? '', values: params.a_value },
        b: { labels: params.b ?? '', values: params.b_value },
      };
    default:
      return { kind: 'sample', seed: params.seed ?? DEFAULT_SEED, onlyUnlabelled: params.only !== null };
  }
}
