import { listFilterOf } from '@/components/data/cell-subset';
import type { Selection } from '@/lib/sql/queries/review-queue';
import { DEFAULT_SEED } from '@/lib/review/sample';
import { type Contents, leadsWithLimits } from '@/lib/sql/queries/contents';
import { type Question, QUESTIONS } from '@/lib/model/annotation';

/** The first is the one to open on. Of a benchmark's one boundary, `status` would only repeat `hop`. */
export function questionsFor(contents: Contents): [Question, ...Question[]] {
  const first = contents.byLimit > 0 && leadsWithLimits(contents) ? 'status' : 'hop';
  return [
    first,
    ...QUESTIONS.filter((question) => question !== first && (question !== 'status' || contents.byLimit > 0)),
  ];
}

export function questionOf(params: URLSearchParams, contents: Contents): Question {
  const offered = questionsFor(contents);
  return offered.find((question) => question === params.get('question')) ?? offered[0];
}

/** The words that the question about limits is confined to. Several make a filter of runs, and no such choice. */
export function wordingOf(params: URLSearchParams): string | undefined {
  const chosen = params.getAll('limit_wording');
  return (chosen.length === 1 && chosen[0]) || undefined;
}

export function seedOf(params: URLSearchParams): number {
  return Number(params.get('seed')?.match(/^\d{1,9}$/)?.[0] ?? DEFAULT_SEED);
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
      return { kind: 'sample', seed: seedOf(params), onlyUnlabelled: params.get('only') === 'unlabelled' };
  }
}
