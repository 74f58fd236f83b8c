import { closingQuote } from '@/lib/text/quotes';
import { UNDECODABLE } from './decode';

const TOKEN =
  /[ \t\r\n]*(?:([{}[\]:,])|(")|true|false|null|NaN|-?Infinity|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?)/y;

/** An escape, or else what no string may hold. */
const ESCAPE_OR_FAULT = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})|([\\\0-\x1f])/g;

/** What is left of a text that ends in the middle of a token or an escape. */
const UNFINISHED = /^\\?[\w.+-]*$/;

type Expected = 'value' | 'key' | ':' | ',';

function faultInString(text: string, from: number, to: number): number | null {
  for (const { 1: fault, index } of text.slice(from, to).matchAll(ESCAPE_OR_FAULT))
    if (fault) return from + index;
  return to === text.length ? to : null;
}

/** The offset at which a text stops being JSON. Engines do not all give it, nor in the same words. */
function endOfValidJson(text: string): { offset: number; isOpen: boolean } {
  const closers: string[] = [];
  let expected: Expected = 'value';
  let mayClose = false;
  for (let offset = 0; ; offset = TOKEN.lastIndex) {
    TOKEN.lastIndex = offset;
    const match = TOKEN.exec(text);
    const [, mark, quote] = match ?? [];
    if (quote && (expected === 'value' || expected === 'key')) {
      const end = closingQuote(text, TOKEN.lastIndex - 1);
      const fault = faultInString(text, TOKEN.lastIndex, end);
      if (fault !== null) return { offset: fault, isOpen: true };
      TOKEN.lastIndex = end + 1;
      expected = expected === 'key' ? ':' : ',';
    } else if (mark && mayClose && mark === closers.at(-1)) {
      closers.pop();
      expected = ',';
    } else if (expected === 'value' && (mark === '{' || mark === '[')) {
      closers.push(mark === '{' ? '}' : ']');
      expected = mark === '{' ? 'key' : 'value';
    } else if (expected === 'value' && match && !mark) expected = ',';
    else if (mark === expected && closers.length > 0)
      expected = mark === ',' && closers.at(-1) === '}' ? 'key' : 'value';
    else return { offset: text.length - text.slice(offset).trimStart().length, isOpen: closers.length > 0 };
    mayClose = expected === ',' || mark === '{' || mark === '[';
  }
}

/** "line 3, column 14", in a text that begins on `firstLine` of its file. */
export function placeOf(text: string, offset: number, firstLine: number): string {
  let [line, start] = [firstLine, 0];
  for (let end = text.indexOf('\n'); end >= 0 && end < offset; end = text.indexOf('\n', start)) {
    line++;
    start = end + 1;
  }
  return `line ${line}, column ${offset - start + 1}`;
}

/** Says where and why a text is not JSON. */
export function describeSyntaxError(text: string, firstLine: number): string {
  const { offset, isOpen } = endOfValidJson(text);
  if (isOpen && UNFINISHED.test(text.slice(offset).trimEnd()))
    return `cut off at ${placeOf(text, text.trimEnd().length, firstLine)}`;
  const place = placeOf(text, offset, firstLine);
  return text[offset] === UNDECODABLE
    ? `not UTF-8 at ${place}: save the file as UTF-8`
    : `not JSON at ${place}`;
}
