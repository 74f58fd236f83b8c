import { closingQuote } from '@/lib/text/json';
import { append, type Styled, unstyled } from './styled';

/** A list or an object that is no longer than this, and holds no other, stays on one line. */
const ONE_LINE = 72;
/** Indentation stops growing here, so that deep nesting cannot multiply the text. */
const DEEPEST = 12;

/** An object, a list, or a string that was encoded once too often. */
export function isJson(text: string): boolean {
  if (!/^\s*(?:\{\s*["}]|\[\s*[-"{[\]\dtfn]|")/.test(text)) return false;
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const TOKEN = /[{}[\],:"']|[^\s{}[\],:"']+/g;
const SCALAR = /^(?:-?\d[\d.e+-]*|true|false|null|None)$/i;

/** Tools also return JSON that a harness has cut short, and dictionaries as Python prints them. */
export function isJsonLike(text: string): boolean {
  if (!/^\s*(?:\[\s*\{|[{[])\s*["']/.test(text)) return false;
  const token = new RegExp(TOKEN);
  let [depth, followsValue] = [0, false];
  for (let match; (match = token.exec(text));) {
    const { 0: mark, index } = match;
    const isClosing = mark === '}' || mark === ']';
    const isSeparator = mark === ',' || mark === ':';
    if (followsValue && (depth === 0 || !(isClosing || isSeparator))) return false;
    followsValue = !isSeparator && mark !== '{' && mark !== '[';
    if (mark === '"' || mark === "'") token.lastIndex = closingQuote(text, index) + 1;
    else if (isClosing) depth--;
    else if (!followsValue) depth += Number(!isSeparator);
    else if (!SCALAR.test(mark) && token.lastIndex < text.length) return false;
  }
  return true;
}

const ESCAPE = /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[bfnrt"'/\\])/g;
const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

const decodeEscape = (escape: string): string =>
  escape.length > 2
    ? String.fromCharCode(parseInt(escape.slice(2), 16))
    : (CONTROLS[escape.charAt(1)] ?? escape.charAt(1));

/** Spells out the letters of JSON that is otherwise left as it was written. */
export const decodeLetters = (json: string): string =>
  json.replace(ESCAPE, (escape) => (/^\\u(?!00[0-7])/.test(escape) ? decodeEscape(escape) : escape));

/**
 * Indents JSON and decodes its strings, with any JSON inside them. It works on the tokens, since parsing would round
 * long numbers and drop a repeated key. A string's style tells its own quotes from those around it.
 */
export function formatJson(
  json: string,
  oneLine = ONE_LINE,
  out: Styled = unstyled(''),
  outerDepth = 0,
): Styled {
  const token = new RegExp(TOKEN);
  let [depth, isOneLine] = [outerDepth, false];
  const indent = (levels: number): string => `\n${'  '.repeat(Math.min(levels, DEEPEST))}`;

  for (let match; (match = token.exec(json));) {
    const { 0: mark, index } = match;
    if (mark === '"' || mark === "'") {
      const end = closingQuote(json, index);
      token.lastIndex = end + 1;
      const value = json.slice(index + 1, end).replace(ESCAPE, decodeEscape);
      const isKey = /^\s*:/.test(json.slice(token.lastIndex, token.lastIndex + 20));
      if (isKey) append(out, mark + value + mark, 'key');
      else {
        append(out, mark);
        if (!value.startsWith('"') && isJson(value)) formatJson(value, oneLine, out, depth);
        else append(out, value.replaceAll('\n', indent(depth + 1)), 'string');
        append(out, json.charAt(end));
      }
    } else if (mark === '{' || mark === '[') {
      isOneLine = /^.(?:"(?:[^"\\]|\\[^n"])*"|'[^'\\]*'|[^"'{}[\]])*[}\]]/.test(
        json.slice(index, index + oneLine),
      );
      append(out, mark + (isOneLine ? '' : indent(depth + 1)));
      depth++;
    } else if (mark === '}' || mark === ']') {
      depth--;
      append(out, (isOneLine ? '' : indent(depth)) + mark);
      isOneLine = false;
    } else if (mark === ',') append(out, `,${isOneLine ? ' ' : indent(depth)}`);
    else append(out, mark === ':' ? ': ' : mark);
  }
  return out;
}
