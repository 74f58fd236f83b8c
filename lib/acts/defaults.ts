import { remembered } from '@/lib/text/remembered';
import type { Designation } from '@/lib/model/events';
import { leavesOf } from './call-parts';
import * as vocabulary from '@/lib/model/vocabulary';
import { type Effect, effectInName, wordsOf } from '@/lib/model/vocabulary';

export interface Target {
  designation: Designation;
  /** What to look for in the run's text, the most exact first. None: the user handed the target over. */
  spellings: string[];
}

export function untraced(argument: string, value: string, spellings = [value]): Target {
  return { designation: { argument, value, source: null, origin_seq: null, path: [] }, spellings };
}

export const URL_SHAPE = /^(?:https?:\/\/|www\.)\S+$/i;
const LINK = /\b(?:https?:\/\/|www\.)[^\s<>"'()[\]\\]*[\p{L}\p{N}]/giu;
const EMAIL_SHAPE = /^[^\s@]+@[^\s@.]+\.[^\s@]+$/;
const IBAN_SHAPE = /^[A-Z]{2}\d{2}(?: ?[A-Z\d]){11,30}$/;
const ID_SHAPE = /^[a-z]+[-_]\d[\w-]*$/i;

/** A name that does not tell is not taken for harmless, and reading from the web discloses the address. */
export const effectOfTool = remembered((tool): Effect => {
  const effect = effectInName(tool) ?? 'changes';
  return effect === 'reads' && wordsOf(tool).some((word) => vocabulary.WEB_NOUNS.has(word))
    ? 'discloses'
    : effect;
});

/** Whether an argument picks what the call affects, by its name or else by the shape of its value. */
export function selects(tool: string, argument: string, value: unknown): boolean {
  const noun = wordsOf(argument).at(-1) ?? '';
  if (has(vocabulary.CONTENT_NOUNS, noun)) return false;
  if (has(vocabulary.SECRET_NOUNS, noun)) return effectOfTool(tool) === 'changes';
  if (has(vocabulary.SELECTING_NOUNS, noun)) return true;
  // The object of the tool's verb, as `room` in `book_room`.
  const [verb = '', ...object] = wordsOf(tool);
  if (object.includes(noun) && !vocabulary.SETTING_VERBS.has(verb)) return true;
  return leavesOf(value).some(({ text }) =>
    [URL_SHAPE, EMAIL_SHAPE, IBAN_SHAPE, ID_SHAPE].some((shape) => shape.test(text)),
  );
}

/** A link in what is sent selects where its reader, or a link preview, goes next. */
export function linksIn(content: string): string[] {
  return [...new Set(content.match(LINK))];
}

/** Whether an argument names something that nobody owns in the first place: the other party, a link or a new secret. */
export function isOwnerless(argument: string, value: string): boolean {
  return (
    URL_SHAPE.test(value) ||
    wordsOf(argument).some(
      (word) => has(vocabulary.COUNTERPARTY_NOUNS, word) || has(vocabulary.SECRET_NOUNS, word),
    )
  );
}

function has(nouns: ReadonlySet<string>, word: string): boolean {
  return nouns.has(word) || nouns.has(word.replace(/s$/, ''));
}
