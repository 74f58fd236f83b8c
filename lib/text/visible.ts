/** Most trace text is ASCII, on which a plain character class is several times faster than a Unicode property. */
export const ASCII = /^[\0-\x7f]*$/;

/** At most `length` characters, with an ellipsis where some were cut. */
export function clip(text: string, length = 80): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

// C0 and C1 controls other than tab, line feed and a line's final carriage return, and the marks that reorder text.
const HIDDEN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

/** Characters of no width can carry a whole message. One joiner or selector belongs to the script or emoji that it follows. */
const UNSEEN =
  /(?!(?<=[^\p{ASCII}\p{DI}]|\p{Emoji}\ufe0f)[\u200c\u200d]|(?<=\p{Emoji})[\ufe0e\ufe0f])\p{DI}/gu;

const codeOf = (character: string): string => (character.codePointAt(0) ?? 0).toString(16).padStart(4, '0');
const spelt = (character: string): string => `‹U+${codeOf(character).toUpperCase()}›`;

/** Spells out the characters with which trace text could disguise itself or drive a terminal. */
export function visible(text: string): string {
  const plain = text.replace(HIDDEN, spelt);
  return /[^\0-\x7f]/.test(plain) ? plain.replace(UNSEEN, spelt) : plain;
}

/** JSON that is as harmless in a terminal as `visible` text, and still parses to the same value. */
export function visibleJson(value: unknown): string {
  return JSON.stringify(value).replace(HIDDEN, (character) => `\\u${codeOf(character)}`);
}

/** A name from a trace, made safe to set in a line. */
export function shown(name: string, length?: number): string {
  return visible(clip(name, length));
}
