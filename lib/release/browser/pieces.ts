import { isRecord } from '@/lib/text/json';

const PIECE_ITEMS = 2000;
// Deep enough for a run's events, and for the lists in its raw record.
const DEEPEST = 4;

/** A stretch of the list that `path` leads to. */
export interface Piece {
  path: string[];
  items: unknown[];
}

/** Takes the long lists out of a value, in pieces. A page receives each message in one task, however large. */
export function takeApart<Value>(whole: Value): { rest: Value; pieces: Piece[] } {
  const pieces: Piece[] = [];
  const visit = (value: unknown, path: string[]): unknown => {
    if (Array.isArray(value) && value.length > PIECE_ITEMS) {
      for (let start = 0; start < value.length; start += PIECE_ITEMS)
        pieces.push({ path, items: value.slice(start, start + PIECE_ITEMS) });
      return [];
    }
    if (!isRecord(value) || path.length === DEEPEST) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, visit(inner, [...path, key])]),
    );
  };
  return { rest: visit(whole, []) as Value, pieces };
}

export function putTogether<Value>(rest: Value, pieces: readonly Piece[]): Value {
  for (const { path, items } of pieces) {
    const list = path.reduce<unknown>((value, key) => (value as Record<string, unknown>)[key], rest);
    (list as unknown[]).push(...items);
  }
  return rest;
}
