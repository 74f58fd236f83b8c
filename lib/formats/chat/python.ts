import { decoded, fieldsOf } from '@/lib/formats/payload';

const STRING = String.raw`'[^'\\]*(?:\\[^][^'\\]*)*'?|"[^"\\]*(?:\\[^][^"\\]*)*"?`;
const TOKEN = new RegExp(String.raw`${STRING}|\b(?:True|False|None)\b|[()]`, 'g');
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

const REPR_START = /^\s*(?:(\{)\s*['"]|([A-Z]\w*\()\w+=|\w+=)/;
const REPR_TOKEN = new RegExp(String.raw`${STRING}|[([{}\])]|\b\w+=|:`, 'g');
/** A literal, bare or as an enum's value, an exception, or the start of a dict that is not empty. */
const FIELD_VALUE = new RegExp(
  String.raw`\s*(?:<[\w.]+: )?(?:(${STRING}|True\b|False\b|\d+\b)|(\w*(?:Error|Exception))\(|(\{)\s*['"])`,
  'y',
);

/** The outermost plain fields in the repr of a dataclass, a Pydantic model, or a dict that also holds objects. */
export function fieldsInRepr(text: string): Record<string, unknown> {
  const [start, brace, name] = REPR_START.exec(text) ?? [];
  if (start === undefined) return {};
  const fields = new Map<string, unknown>();
  let [depth, before] = [brace || name ? -1 : 0, ''];
  for (const { 0: token, index } of text.matchAll(REPR_TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token) && --depth < 0) break;
    else if (depth === 0 && (brace ? token === ':' : /^\w+=$/.test(token))) {
      FIELD_VALUE.lastIndex = index + token.length;
      const [, literal, exception, dict] = FIELD_VALUE.exec(text) ?? [];
      const value = literal ? fieldsOf(decodedOrRepr(`{'value': ${literal}}`)).value : (exception ?? dict);
      fields.set(brace ? before.slice(1, -1) : token.slice(0, -1), value);
    }
    before = token;
  }
  return Object.fromEntries(fields);
}
