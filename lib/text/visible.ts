import { clip } from './clip';

// C0 and C1 controls other than tab, line feed and a line's final carriage return, and the marks that reorder text.
const HIDDEN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

const codeOf = (character: string): string => character.charCodeAt(0).toString(16).padStart(4, '0');

/** Spells out the characters with which trace text could disguise itself or drive a terminal. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (character) => `‹U+${codeOf(character).toUpperCase()}›`);
}

/** JSON that is as harmless in a terminal as `visible` text, and still parses to the same value. */
export function visibleJson(value: unknown): string {
  return JSON.stringify(value).replace(HIDDEN, (character) => `\\u${codeOf(character)}`);
}

/** A name from a trace, made safe to set in a line. */
export function shown(name: string, length?: number): string {
  return visible(clip(name, length));
}
