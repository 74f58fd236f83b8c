import { mapTexts } from './map-texts';

export const STAND_IN = /\[REDACTED-(\d{1,9})\]/g;

/** No secret is shorter than this. */
const ANCHOR_LENGTH = 4;

/** Takes one more character into a hash of the last four, which ignores case. */
const roll = (anchor: number, code: number): number => ((anchor << 7) | ((code | 0x20) & 0x7f)) & 0xfffffff;

/**
 * Removes known secrets wherever they stand, in any case, in one pass however many there are. Each gets a numbered
 * stand-in, so that a value can still be followed from a result to an argument, and two keys never merge.
 */
export class Redactor {
  /** The highest number that an earlier redaction gave out. Ours come after it. */
  private taken = 0;
  private readonly numbers = new Map<string, number>();
  /** By the hash of their first characters: the secrets' lengths, longest first. */
  private readonly lengths = new Map<number, number[]>();
  /** By the low bits of those hashes. Every character is looked up, which in a map takes several times as long. */
  private readonly mayStart = new Uint8Array(2 ** 16);

  /** Keeps clear of the stand-ins in a text, which stand for other secrets. Returns whether it has any. */
  reserve(text: string): boolean {
    let found = false;
    for (const [, number] of text.includes('[REDACTED-') ? text.matchAll(STAND_IN) : []) {
      this.taken = Math.max(this.taken, Number(number));
      found = true;
    }
    return found;
  }

  add(secret: string): void {
    const folded = secret.toLowerCase();
    if (!this.numbers.has(folded)) this.numbers.set(folded, this.numbers.size + 1);
    let anchor = 0;
    for (let at = 0; at < ANCHOR_LENGTH; at++) anchor = roll(anchor, secret.charCodeAt(at));
    this.mayStart[anchor & 0xffff] = 1;
    const known = this.lengths.get(anchor) ?? [];
    if (!known.includes(secret.length))
      this.lengths.set(
        anchor,
        [...known, secret.length].sort((a, b) => b - a),
      );
  }

  /** A JSON value without the secrets, in its texts or its keys. */
  redact<Value>(value: Value): Value {
    return this.numbers.size === 0 ? value : mapTexts(value, (text) => this.redactText(text));
  }

  private redactText(text: string): string {
    let redacted = '';
    let copiedTo = 0;
    let anchor = 0;
    for (let at = 0; at < text.length; at++) {
      anchor = roll(anchor, text.charCodeAt(at));
      const start = at + 1 - ANCHOR_LENGTH;
      const lengths = this.mayStart[anchor & 0xffff] && start >= copiedTo && this.lengths.get(anchor);
      if (!lengths) continue;
      for (const length of lengths) {
        const secret = text.slice(start, start + length);
        const number = this.numbers.get(secret.toLowerCase());
        if (!number) continue;
        const standIn = `[REDACTED-${this.taken + number}]`;
        // The @ that ends a URL's credentials belongs to the URL.
        redacted += text.slice(copiedTo, start) + standIn + (secret.endsWith('@') ? '@' : '');
        copiedTo = start + secret.length;
        break;
      }
    }
    return redacted + text.slice(copiedTo);
  }
}
