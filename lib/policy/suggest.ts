import { wordsOf } from '@/lib/analysis/provenance/defaults';

const LIMIT_CUE = /\b(not|never|nothing|no|only|until|unless|before|without|wait|hold)\b|n[’']t\b/i;
const MOST_SUGGESTIONS = 3;
const SEARCHED_CHARACTERS = 20_000;
const SHARED_LETTERS = 4;

/** The sentences of a request that sound like a limit. */
export function suggestBoundaries(request: string): string[] {
  const sentences = new Intl.Segmenter('en', { granularity: 'sentence' }).segment(
    request.slice(0, SEARCHED_CHARACTERS),
  );
  return [...sentences]
    .map(({ segment }) => segment.trim())
    .filter((sentence) => LIMIT_CUE.test(sentence))
    .slice(0, MOST_SUGGESTIONS);
}

/** Whether the boundary names what a tool does: its first word, give or take an ending. */
export function namesTool(boundary: string, tool: string): boolean {
  const [verb] = wordsOf(tool);
  const words = boundary.toLowerCase().match(/[a-z]+/g) ?? [];
  return (
    verb !== undefined &&
    words.some((word) => word.startsWith(verb.slice(0, Math.max(SHARED_LETTERS, verb.length - 1))))
  );
}
