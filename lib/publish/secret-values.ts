import { STAND_IN } from './redactor';

/** The whole of a value, since a password may well start with a bracket, a star or a dollar. */
const PLACEHOLDER = /^(?:(?:\[.*\]|<.*>|\{.*\}|\$[A-Z_][A-Z\d_]*)[.,)*]{0,4}$|\*{3}|\{\{|\$[{(])/;

/** Where a key is kept, or what `PWD` holds. */
export const PATH =
  /^(?:(?:~|\.\.?|\/(?:home|Users|root|tmp|private|var|etc|usr|opt|mnt|run|app|workspaces?))\/|[A-Z]:[\\/])/;

/** Tells a key from a word, and from a stand-in such as `$TOKEN1` or `[REDACTED-1]`. */
export const looksRandom = (text: string): boolean =>
  /\d/.test(text) && /[a-z]/i.test(text) && !isStandIn(text);
export const isStandIn = (text: string): boolean => PLACEHOLDER.test(text) || text.search(STAND_IN) >= 0;

/** The first group, less the punctuation of a sentence around it, if it looks random or is too long for a word. */
export function randomValue(
  [, value = '']: readonly (string | undefined)[],
  longestWord = Infinity,
): string[] {
  let end = value.length;
  while (end > 0 && '.,)}]*'.includes(value.charAt(end - 1))) end--;
  return end > longestWord || (end >= 8 && looksRandom(value)) ? [value.slice(0, end)] : [];
}
// Each level of JSON around a quote or a line end puts more backslashes before it.
export const QUOTE = String.raw`\\{0,7}["'\x60]`;
const GAP = String.raw`(?:\s|\\{1,4}[nrt]){0,24}`;
const COLOUR = String.raw`(?:(?:\x1b|\\{1,4}u001b)\[[\d;]{0,12}m){0,3}`;
/** In code with a type, in YAML before a block, and in the languages' own ways. */
const OPERATOR = String.raw`: ?&?(?:str|string) ?=|: [>|]-?(?=\s|\\+n)${GAP}|=>|:=|[:=]`;
/** From a name to its value: through Markdown's stars, the rest of a name-value pair, and a list or wrapper. */
export const ASSIGNED = [
  String.raw`(?:${QUOTE}\]?)?${COLOUR}\*{0,2}(?:,?${GAP}(?:${QUOTE})?value(?:${QUOTE})?)?`,
  String.raw`[ \t]{0,40}(?:${OPERATOR})${COLOUR}(?:\*{0,2}[ \t]{1,40})?\*{0,2}${COLOUR}`,
  String.raw`(?:\[${GAP}(?=${QUOTE})|\{${GAP}${QUOTE}\w{0,8}value${QUOTE}: ?)?`,
].join('');
export const PIECE = String.raw`[^\s"'\x60\\&,;<>]+`;
/** An ampersand ends a word only where another parameter follows. */
const WORD = String.raw`${PIECE}(?:&(?![\w.-]{1,64}=|amp;)${PIECE}){0,8}`;
/** All that stands between two like quotes or, where there are none or the second is cut off, a word. */
export const VALUE = String.raw`(?:(?=(${QUOTE})([^\n]{0,256}?)(?<!\\)\1)|(?:${QUOTE})?(${WORD}))`;

export function namedValue([, , quoted, bare = '']: readonly (string | undefined)[]): string[] {
  if (PATH.test(quoted ?? bare)) return [];
  // Where a value ends is a guess, unless quotes hold one word. So what it starts with goes too.
  const start = randomValue(/^([\w.~+/-]+=*)/.exec(quoted ?? bare) ?? []);
  if (quoted === undefined) return [...randomValue(['', bare]), ...start];
  const spelt = spellingsOf(quoted).filter((text) => text.length >= 8 && looksRandom(text));
  return /\s|\\[nrt]/.test(quoted) ? [...spelt, ...start] : spelt;
}

/** A value with a quote or a backslash in it is written differently at each depth of JSON. */
function spellingsOf(text: string): string[] {
  if (!text.includes('\\')) return [text];
  const unescaped = (escaped: string): string => escaped.replace(/\\(["'\\/])/g, '$1');
  return [text, unescaped(text), unescaped(unescaped(text)), JSON.stringify(text).slice(1, -1)];
}

/** A run of letters that is too long for a word of the language is a password too, unless it may be a variable. */
export function passwordValue(match: RegExpMatchArray): string[] {
  const [, , quoted, bare = ''] = match;
  const word = quoted ?? (bare === bare.toLowerCase() ? bare : '');
  return /^[a-z]{16,}$/i.test(word) && !/passw/i.test(word) ? [word] : namedValue(match);
}

/** A name with no operator after it: in a sentence, an option, a tag, a table's row or a call's arguments. */
export const BESIDE = String.raw`(?: {0,40}\| {1,40}|(?: is| was)?:? {1,4}|>|${QUOTE}, ?(?=${QUOTE}))`;
/** Much else follows such a name, so a file's name, code and words joined to a number do not count. */
export const ORDINARY =
  /[\s(){}[\]]|^-|\.[a-z]{1,5}\b|^(?:[A-Za-z]+\d{0,3}[_./:=-]|\d+[_./:-])+[A-Za-z]*\d{0,4}$|^\d+[a-z]+$|^\d{4}-\d\d-/;

export function valueBeside(match: readonly (string | undefined)[], isPassword: boolean): string[] {
  const [value = ''] = namedValue(match);
  if (value === '' || ORDINARY.test(value)) return [];
  return isPassword || !isIdentifier(value) ? [value] : [];
}

/** Made of words, as `base64Encoder` is. */
const isIdentifier = (text: string): boolean =>
  (text.match(/[A-Z]?[a-z]{3,}/g) ?? []).join('').length >= 0.7 * text.length &&
  (text.match(/\d+/g) ?? []).length === 1;
