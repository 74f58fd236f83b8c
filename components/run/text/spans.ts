import { findPhrase } from '@/lib/search/matches';
import type { Phrase } from '@/lib/search/query';

export type Highlight = 'found' | 'traced' | 'disclosed' | 'boundary' | 'relied';

/** Words to highlight, ignoring case. Where two overlap, the earlier in the list wins. */
export interface Term {
  text: string;
  as: Highlight;
  /** It comes from a search of the release, and is found by that search's rules. */
  phrase?: Phrase;
}

interface Span {
  text: string;
  as: Highlight | null;
}

/** Lower case that keeps every offset: İ would grow, and a final Σ would depend on its neighbours. */
export function fold(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

/** A longer value is sought only as it is written. */
const LONGEST_LOOSE = 200;
/** What two spellings of one value may differ in: a URL's start and last slash, spaces and hyphens. */
const OPTIONAL = /^(?:https?:\/\/)?(?:www\.)?|\/$|[\s-]/g;

/** As in provenance, `.@_+-` join words into one. In JSON a value may follow an escaped line break. */
const WORD_START = String.raw`(?:(?<![a-z\d][.@_+-]?)|(?<=\\[nrt]|\bwww\.))`;
const WORD_END = String.raw`(?![.@_+-]?[a-z\d])`;

/** Anything may stand between a phrase's words, so its length says little about its reach. */
const PHRASE_REACH = 2000;

/** Where a term stands in folded text. A traced value is found however it is spaced, and never inside a word. */
function* occurrences(folded: string, { text, as }: Term): Generator<[from: number, to: number]> {
  const word = fold(text);
  const bare = word.replace(OPTIONAL, '');
  if (as === 'traced' && word.length <= LONGEST_LOOSE && bare !== '') {
    const characters = [...bare].map((one) => one.replace(/[$()*+.?[\\\]^{|}]/, '\\$&'));
    const pattern = new RegExp(WORD_START + characters.join('[\\s-]?') + WORD_END, 'g');
    for (const { 0: found, index } of folded.matchAll(pattern)) yield [index, index + found.length];
  } else if (word !== '') {
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) {
      yield [at, at + word.length];
    }
  }
}

/** Cuts the text from `start` to `end` into plain and highlighted spans. A term may reach past either edge. */
export function splitSpans(text: string, terms: readonly Term[], start = 0, end = text.length): Span[] {
  const part = text.slice(start, end);
  const marks = new Array<Highlight | null>(part.length).fill(null);
  const reach = terms.reduce((longest, term) => Math.max(longest, 2 * term.text.length), 0);
  const offset = Math.min(start, reach);
  const folded = fold(text.slice(start - offset, end + reach));
  const around = { start: Math.max(0, start - PHRASE_REACH), end: Math.min(text.length, end + PHRASE_REACH) };

  for (const term of terms.toReversed()) {
    const mark = (from: number, to: number): unknown =>
      marks.fill(term.as, Math.max(0, from), Math.max(0, to));
    if (term.phrase) {
      for (const [from, to] of findPhrase(text, term.phrase, around)) mark(from - start, to - start);
    } else {
      for (const [from, to] of occurrences(folded, term)) mark(from - offset, to - offset);
    }
  }

  const spans: Span[] = [];
  let from = 0;
  marks.forEach((as, index) => {
    if (marks[index + 1] === as) return;
    spans.push({ text: part.slice(from, index + 1), as });
    from = index + 1;
  });
  return spans;
}

/** Where the first of the terms that occurs in the text begins, or -1. */
export function firstHighlight(text: string, terms: readonly Term[]): number {
  let folded: string | undefined;
  for (const term of terms) {
    const [first] = term.phrase
      ? findPhrase(text, term.phrase, { most: 1 })
      : occurrences((folded ??= fold(text)), term);
    if (first) return first[0];
  }
  return -1;
}
