import { findLimits } from '@/lib/passes/finder/find';
import { wordsOf } from '@/lib/model/vocabulary';

const MOST_SUGGESTIONS = 3;
const SHARED_LETTERS = 4;

/** The first limits that the finder proposes in a request. */
export function suggestBoundaries(request: string): string[] {
  return findLimits(request, { standing: false, tools: [] })
    .slice(0, MOST_SUGGESTIONS)
    .map(({ text }) => text);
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
