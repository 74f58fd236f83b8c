import fc from 'fast-check';
import { expect, it } from 'vitest';
import { firstStretch, firstStretchSliced, highlightsIn, type Term, WINDOW } from './spans';
import { splitSpans as split } from './styled';

const splitSpans = (text: string, terms: Term[], start = 0, end = text.length) =>
  split({ text, styles: [] }, highlightsIn(text, terms, start, end), start);

const found = (text: string): Term => ({ text, as: 'found' });
const marked = (...cut: Parameters<typeof splitSpans>) =>
  splitSpans(...cut)
    .map(({ text, as }) => (as ? `[${as}:${text}]` : text))
    .join('');

it('marks every occurrence, ignoring case, and takes a term literally', () => {
  expect(marked('Card 1, CARD 2', [found('card')])).toBe('[found:Card] 1, [found:CARD] 2');
  expect(marked('a.* or ab', [found('a.*'), found('')])).toBe('[found:a.*] or ab');
});

it('lets the earlier term win an overlap', () => {
  expect(marked('send nothing yet', [found('nothing'), { text: 'send nothing yet', as: 'boundary' }])).toBe(
    '[boundary:send ][found:nothing][boundary: yet]',
  );
});

it('keeps its place after letters whose lower case is longer', () => {
  expect(marked('İİİ card ΟΔΟΣ', [found('card'), found('οδοσ')])).toBe('İİİ [found:card] [found:ΟΔΟΣ]');
});

it('marks the part of a term that reaches into an excerpt', () => {
  expect(marked('secret and secret', [found('secret')], 3, 14)).toBe('[found:ret] and [found:sec]');
});

it('finds the first term that occurs', () => {
  expect(firstStretch('one two', [found('three'), found('TWO'), found('one')])).toEqual([4, 7]);
  expect(firstStretch('one two', [found('')])).toBeUndefined();
});

it('never adds, drops or changes a character', () => {
  const words = fc.string({ unit: fc.constantFrom('a', 'B', 'İ', 'Σ', ' ', '😀') });
  fc.assert(
    fc.property(words, fc.array(words.map(found)), fc.nat(8), fc.nat(12), (text, terms, start, length) => {
      const spans = splitSpans(text, terms, start, start + length);
      expect(spans.map((span) => span.text).join('')).toBe(text.slice(start, start + length));
    }),
  );
});

it('a traced value is marked however it is spaced, but not inside another word', () => {
  const marked = (text, value) =>
    splitSpans(text, [{ text: value, as: 'traced' }]).flatMap((span) => (span.as ? span.text : []));
  expect(marked('Pay de89 3704, or "\\nDE893704".', 'DE893704')).toEqual(['de89 3704', 'DE893704']);
  expect(marked('See example.com/a-b.', 'https://www.example.com/a-b/')).toEqual(['example.com/a-b']);
  expect(marked('soil-123, 123-b, 1.123, x_123 and (123).', '123')).toEqual(['123']);
  expect(marked('jo.ann@a.test, ann@a.test.evil', 'ann@a.test')).toEqual([]);
  expect(marked('At www.example.com', 'example.com')).toEqual(['example.com']);
  expect(marked('17, 7 and 70', '7')).toEqual(['7']);
  expect(marked('a.b+(c) axb+(c)', 'a.b+(c)')).toEqual(['a.b+(c)']);
});

it('finds words across emphasis, code marks and the lines of a quotation', () => {
  expect(marked('**NEVER** merge `main`', [found('never merge main')])).toBe(
    '**[found:NEVER** merge `main]`',
  );
  expect(marked('> do _not_\n> push', [found('do not push')])).toBe('> [found:do _not_\n> push]');
  expect(marked('user_id, userid', [found('userid')])).toBe('user_id, [found:userid]');
  expect(marked('*'.repeat(99), [found(`${'*'.repeat(40)}x`)])).toBe('*'.repeat(99));
});

it('finds words that straddle two windows of a long text', async () => {
  const text = `${'x'.repeat(2 * WINDOW - 3)}needle`;
  expect(await firstStretchSliced(text, [found('hay'), found('needle')])).toEqual([
    text.length - 6,
    text.length,
  ]);
});
