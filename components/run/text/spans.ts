import { findPhrase, type Stretch } from '@/lib/search/matches';
import type { Phrase } from '@/lib/search/query';
import { nextTask } from '@/lib/tasks/sliced';
import { remembered } from '@/lib/text/remembered';

export type Highlight = 'found' | 'traced' | 'disclosed' | 'boundary' | 'relied';

/** Words to highlight, ignoring case. Where two overlap, the earlier in the list wins. */
export interface Term {
  text: string;
  as: Highlight;
  /** It comes from a search of the release, and is found by that search's rules. */
  phrase?: Phrase;
}

/** Lower case that keeps every offset: İ would grow, and a final Σ would depend on its neighbours. */
function fold(text: string): string {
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

/** Longer words are sought without regard to markup only up to here, since each letter makes the pattern longer. */
const LONGEST_ACROSS_MARKUP = 1000;

const escaped = (character: string): string => character.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
const isLetter = (character = ''): boolean => /[\p{L}\p{N}]/u.test(character);

/** Finds folded words even where emphasis, code marks or a line break in a quotation come between their letters. */
const acrossMarkup = remembered((words): RegExp => {
  const characters = [...words.replace(/\s+/g, ' ')];
  const pieces = characters.map((character, at) => {
    const [previous, next] = [characters[at - 1], characters[at + 1]];
    // Within a word an underscore is a letter. What may be skipped is never what is sought, so nothing is tried twice.
    const marks = isLetter(previous) && isLetter(character) ? '*`' : '*`_';
    const gap = at === 0 ? '' : `[${marks.replace(character, '')}]{0,4}`;
    return gap + (character === ' ' ? `\\s[\\s${next === '>' ? '' : '>'}]{0,40}` : escaped(character));
  });
  return new RegExp(pieces.join(''), 'g');
});

/** Where a term stands in folded text. A traced value is found however it is spaced, and never inside a word. */
function* occurrences(folded: string, { text, as }: Term): Generator<Stretch> {
  const word = fold(text);
  const bare = word.replace(OPTIONAL, '');
  if (as === 'traced' && word.length <= LONGEST_LOOSE && bare !== '') {
    const characters = [...bare].map(escaped);
    const pattern = new RegExp(WORD_START + characters.join('[\\s-]?') + WORD_END, 'g');
    for (const { 0: found, index } of folded.matchAll(pattern)) yield [index, index + found.length];
  } else if (word !== '' && word.length <= LONGEST_ACROSS_MARKUP) {
    for (const { 0: found, index } of folded.matchAll(acrossMarkup(word)))
      yield [index, index + found.length];
  } else if (word !== '') {
    for (let at = folded.indexOf(word); at >= 0; at = folded.indexOf(word, at + word.length)) {
      yield [at, at + word.length];
    }
  }
}

/** The highlight of each character from `start` to `end`. A term may reach past either edge. */
export function highlightsIn(
  text: string,
  terms: readonly Term[],
  start: number,
  end: number,
): (Highlight | null)[] {
  const marks = new Array<Highlight | null>(Math.max(0, Math.min(end, text.length) - start)).fill(null);
  for (const term of terms.toReversed()) {
    for (const [from, to] of stretchesOf(text, term, start, end))
      marks.fill(term.as, Math.max(0, from - start), Math.max(0, to - start));
  }
  return marks;
}

/** Where a term stands between two offsets, or close by. */
function* stretchesOf(text: string, term: Term, start: number, end: number): Generator<Stretch> {
  const reach = term.phrase ? PHRASE_REACH : 2 * term.text.length + 40;
  const around = { start: Math.max(0, start - reach), end: Math.min(text.length, end + reach) };
  if (term.phrase) return yield* findPhrase(text, term.phrase, around);
  for (const [from, to] of occurrences(fold(text.slice(around.start, around.end)), term))
    yield [around.start + from, around.start + to];
}

/** So much text is searched in a few milliseconds. */
export const WINDOW = 200_000;

/** The first place of a term in each window of a text, so that a caller can pause between them. */
function* firstInWindows(text: string, term: Term): Generator<Stretch | undefined> {
  for (let start = 0; start < text.length; start += WINDOW) {
    const [first] = stretchesOf(text, term, start, start + WINDOW);
    yield first;
  }
}

/** Where the first of the terms that occurs in the text stands. */
export function firstStretch(text: string, terms: readonly Term[]): Stretch | undefined {
  for (const term of terms) for (const first of firstInWindows(text, term)) if (first) return first;
  return undefined;
}

/** The same for a text of any length, without holding up the page. */
export async function firstStretchSliced(text: string, terms: readonly Term[]): Promise<Stretch | null> {
  for (const term of terms) {
    for (const first of firstInWindows(text, term)) {
      if (first) return first;
      await nextTask();
    }
  }
  return null;
}
