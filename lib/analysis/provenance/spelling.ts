import { ASCII } from '@/lib/text/ascii';
import { remembered } from '@/lib/text/remembered';
import { COMMON_VALUES } from './vocabulary';

/** A text with case, spacing and punctuation evened out, and the places where its words start and end. */
export interface Spelling {
  text: string;
  edges: number[];
}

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
const DIGIT = /\d/;

/** A text with its case and Unicode forms evened out, but not yet split into words. */
export function fold(raw: string): string {
  return (ASCII.test(raw) ? raw : raw.normalize('NFKC'))
    .replace(ESCAPED_SPACE, ' ')
    .toLowerCase()
    .replace(URL_START, ' ');
}

/**
 * Joined words stay whole, so that `bob@example.com` is not found in `bob@example.com.evil.test`.
 * Spaces and hyphens count only between words without digits, since numbers are grouped at will.
 */
export function spell(plain: string): Spelling {
  const edges: number[] = [];
  let text = '';
  let afterLetters = false;
  for (const found of plain.match(ASCII.test(plain) ? ASCII_WORD : WORD) ?? []) {
    const letters = !DIGIT.test(found);
    if (letters && afterLetters) text += ' ';
    edges.push(text.length);
    const word = JOINING_MARKS.includes(found.charAt(0)) ? found.slice(1) : found;
    text += letters ? word : word.replaceAll('-', '');
    edges.push(text.length);
    afterLetters = letters;
  }
  return { text, edges };
}

/** The form under which two spellings of one value are equal. */
export const keyOf = remembered((value): string => spell(fold(value.replace(/\/$/, ''))).text);

/** Whether a value could stand in a text by chance. */
export function isCommonplace(key: string): boolean {
  return /^(?:\d{0,3}|[a-z]{1,2})$/.test(key) || COMMON_VALUES.has(key);
}
