import { scanWords, spell } from './words';

/** A shorter beginning would take in a large part of the index. */
const SHORTEST_BEGINNING = 3;

export interface SoughtWord {
  /** Folded. */
  text: string;
  /** Any word that begins so will do. */
  open: boolean;
}

/** Words that must follow one another in one text, whatever stands between them. Never empty. */
export type Phrase = SoughtWord[];

/** What stands in quotes, which need not be closed, or else between spaces. */
const TERM = /["“”„]([^"“”„]*)["“”„]?|[^\s"“”„]+/g;

/** The phrases that a run must all hold. Outside quotes, each may end in the beginning of a word. */
export function parseQuery(query: string): Phrase[] {
  const phrases = Array.from(query.matchAll(TERM), ([bare, quoted]) => {
    const words = wordsOf(quoted ?? bare);
    return words.map((text, at) => ({
      text,
      open: quoted === undefined && at === words.length - 1 && text.length >= SHORTEST_BEGINNING,
    }));
  });
  return phrases.filter((phrase) => phrase.length > 0);
}

function wordsOf(text: string): string[] {
  const words: string[] = [];
  scanWords(text, (units, length) => {
    words.push(spell(units, length));
    return false;
  });
  return words;
}
