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

/**
 * Indents valid JSON and decodes its strings, with any JSON inside them. It works on the tokens, since parsing would round
 * long numbers and drop a repeated key. A string's style tells its own quotes from those around it.
 */
export function formatJson(
  json: string,
  oneLine = ONE_LINE,
  out: Styled = unstyled(''),
  outerDepth = 0,
): Styled {
  const token = /[{}[\],:"]|[^\s{}[\],:"]+/g;
  let [depth, isOneLine] = [outerDepth, false];
  const indent = (levels: number): string => `\n${'  '.repeat(Math.min(levels, DEEPEST))}`;

  for (let match; (match = token.exec(json));) {
    const { 0: mark, index } = match;
    if (mark === '"') {
      token.lastIndex = closingQuote(json, index) + 1;
      const value = JSON.parse(json.slice(index, token.lastIndex)) as string;
      const isKey = /^\s*:/.test(json.slice(token.lastIndex, token.lastIndex + 20));
      if (isKey) append(out, `"${value}"`, 'key');
      else {
        append(out, '"');
        if (!value.startsWith('"') && isJson(value)) formatJson(value, oneLine, out, depth);
        else append(out, value.replaceAll('\n', indent(depth + 1)), 'string');
        append(out, '"');
      }
    } else if (mark === '{' || mark === '[') {
      isOneLine = /^.(?:"(?:[^"\\]|\\[^n"])*"|[^"{}[\]])*[}\]]/.test(json.slice(index, index + oneLine));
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
