import { decoded } from '@/lib/formats/payload';

const TOKEN = /'[^'\\]*(?:\\[^][^'\\]*)*'?|"[^"\\]*(?:\\[^][^"\\]*)*"?|\b(?:True|False|None)\b|[()]/g;
const ESCAPE = /\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|[^])/g;
const IN_JSON: Record<string, string> = { True: 'true', False: 'false', None: 'null', '(': '[', ')': ']' };
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

const unescaped = (_: string, code: string): string =>
  code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (CONTROLS[code] ?? code);

/** Like `decoded`, but also reads a dict or a list that was recorded as Python's repr. */
export function decodedOrRepr(value: unknown): unknown {
  const json = decoded(value);
  if (typeof json !== 'string' || !/^\s*(\[\s*)?\{\s*['"]/.test(json)) return json;
  const translated = json.replace(
    TOKEN,
    (token) => IN_JSON[token] ?? JSON.stringify(token.slice(1, -1).replace(ESCAPE, unescaped)),
  );
  const parsed = decoded(translated);
  return parsed === translated ? value : parsed;
}
