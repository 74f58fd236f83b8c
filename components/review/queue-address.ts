import { listFilterOf } from '@/components/data/cell-subset';
import type { Selection } from '@/lib/store/queries/review-queue';
import { DEFAULT_SEED } from '@/lib/review/sample';
import type { Contents } from '@/lib/store/queries/contents';
import { type Question, RUN_QUESTIONS } from '@/lib/trace/annotation';

export function questionOf(params: URLSearchParams): Question {
  return RUN_QUESTIONS.find((question) => question === params.get('question')) ?? 'hop';
}

/** The queue that the URL names, or else the random sample. */
export function selectionOf(params: URLSearchParams, contents: Contents): Selection {
  const kind = params.get('queue');
  switch (kind) {
    case 'disputed':
    case 'rule':
    case 'judges':
      return { kind };
    case 'runs':
      return { kind, filter: listFilterOf(params, contents) };
    case 'pair':
      return {
        kind,
        a: { labels: params.get('a') ?? '', values: params.getAll('a_value') },
        b: { labels: params.get('b') ?? '', values: params.getAll('b_value') },
      };
    default:
      return { kind: 'sample', seed: Number(params.get('seed')?.match(/^\d{1,9}$/)?.[0] ?? DEFAULT_SEED) };
  }
}
