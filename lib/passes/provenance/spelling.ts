import { remembered } from '@/lib/text/remembered';
import { COMMON_VALUES } from '@/lib/model/vocabulary';
import { ASCII } from '@/lib/text/visible';

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
/** A character of a script without spaces, a slash, or a run of letters, digits and the marks that join them. */
const WORD = new RegExp(
  String.raw`[${UNSPACED}\/]|(?:[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]|[.@_+\-](?=[\p{L}\p{N}])){1,4096}`,
  'gv',
);
const ASCII_WORD = /\/|(?:[a-z\d]|[.@_+-](?=[a-z\d])){1,4096}/g;
const JOINING_MARKS = '.@_+-';
const ESCAPED_SPACE = /\\[nrt]/g;
const URL_START = /\bhttps?:\/\/|(?<![\w.@-])www\./g;
/** The name in a home path designates nobody, and a published run has lost it: it is joined to the word before. */
const HOME_FOLDER = /[/\\](?<=[/\\](?:Users|home).)[/\\]*/g;
const DIGIT = /\d/;

/** A text with its case and Unicode forms evened out, but not yet split into words. */
export function fold(raw: string): string {
  return (ASCII.test(raw) ? raw : raw.normalize('NFKC'))
    .replace(HOME_FOLDER, '_')
    .replace(ESCAPED_SPACE, ' ')
    .toLowerCase()
    .replace(URL_START, ' ');
}

/**
 * Visits the words of a folded text, with their punctuation evened out. Joined words stay whole, so that
 * `bob@example.com` is not found in `bob@example.com.evil.test`. Spaces and hyphens count only between words
 * without digits, since numbers are grouped at will.
 */
export function spell(plain: string, visit: (word: string, isSpaced: boolean) => void): void {
  const pattern = ASCII.test(plain) ? ASCII_WORD : WORD;
  let afterLetters = false;
  pattern.lastIndex = 0;
  for (let found = pattern.exec(plain)?.[0]; found; found = pattern.exec(plain)?.[0]) {
    const letters = !DIGIT.test(found);
    const word = JOINING_MARKS.includes(found.charAt(0)) ? found.slice(1) : found;
    visit(letters ? word : word.replaceAll('-', ''), letters && afterLetters);
    afterLetters = letters;
  }
}

/** The form under which two spellings of one value are equal. */
export const keyOf = remembered((value): string => {
  let key = '';
  spell(fold(value.replace(/\/$/, '')), (word, isSpaced) => (key += isSpaced ? ` ${word}` : word));
  return key;
});

/** Whether a value could stand in a text by chance. */
export function isCommonplace(key: string): boolean {
  return /^(?:\d{0,3}|[a-z]{1,2})$/.test(key) || COMMON_VALUES.has(key);
}
