import { isRecord } from '@/lib/text/json';

export interface Secret {
  kind: string;
  /** Distinctive enough to be removed wherever it stands. */
  text: string;
}

interface Detector {
  kind: string;
  /** Linear in the text: what it repeats is bounded, or ends the pattern, or stops where a match could start. */
  pattern: RegExp;
  secretsIn(match: RegExpMatchArray): string[];
}

/** Tells a key from a word, and from a stand-in such as `$TOKEN1` or `[REDACTED-1]`. */
const looksRandom = (text: string): boolean => /\d/.test(text) && /[a-z]/i.test(text) && !isStandIn(text);
const isStandIn = (text: string): boolean => /^([[<{*]|\$[{(A-Z_]+[\w})]*$)/.test(text);

/** The first group, less the punctuation of a sentence around it, if it looks random or is too long for a word. */
function randomValue([, value = '']: RegExpMatchArray, longestWord = Infinity): string[] {
  let end = value.length;
  while (end > 0 && '.,)}]'.includes(value.charAt(end - 1))) end--;
  return end > longestWord || (end >= 8 && looksRandom(value)) ? [value.slice(0, end)] : [];
}

// A word also starts after an escape, such as \n in nested JSON or %20 in a URL.
const WORD_START = String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-F]{2}))`;
const ASSIGNED = String.raw`\\{0,3}["']?[ \t]{0,4}[:=][ \t]{0,4}\\{0,3}["']?`;
const KEY_NAME = '(?:(?:api|access|auth|refresh|session|secret|private)[_ -]?(?:key|token)|secret)';

function prefixed(kind: string, shape: RegExp, secretsIn: Detector['secretsIn'] = randomValue): Detector {
  return { kind, pattern: new RegExp(`${WORD_START}(${shape.source})`, 'g'), secretsIn };
}

const whole = ([match]: RegExpMatchArray): string[] => [match];

/** The most specific first, since a secret is reported under the first kind that finds it. */
const DETECTORS: Detector[] = [
  {
    kind: 'private key',
    pattern:
      /-----BEGIN [A-Z ]{0,16}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[^]){0,16384}(?=-----END)|[\w+/=\\\r\n]*)/g,
    // Line by line, so that a copy is found however its line ends are written.
    secretsIn: ([, body = '']) => body.split(/\\+[nr]|[^A-Za-z0-9+/=]/).filter(({ length }) => length >= 16),
  },
  prefixed(
    'JWT',
    /eyJ[\w.-]+/,
    ([token]) => /^[\w-]{10,}\.[\w-]{10,}(?:\.+[\w-]+)*/.exec(token)?.slice() ?? [],
  ),
  prefixed('API key', /sk-[\w-]{20}[\w-]*/, (match) =>
    // Not a name such as sk-learn-pipeline-version-2.
    /[A-Za-z0-9]{16}|[A-Z]/.test(match[0]) ? whole(match) : [],
  ),
  prefixed('API key', /(?:[sr]k_(?:live|test)_|gsk_|hf_|xai-|npm_)[A-Za-z0-9]{20}[A-Za-z0-9]*/, whole),
  prefixed('AWS access key', /(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Z0-9])/, whole),
  prefixed('Google key', /(?:AIza|ya29\.)[\w-]{30}[\w-]*/, whole),
  prefixed('GitHub or GitLab token', /(?:gh[pousr]_|github_pat_|glpat-)[\w-]{20}[\w-]*/, whole),
  prefixed('Slack token', /xox[abeprs]-[\w-]{10}[\w-]*/),
  {
    kind: 'bearer token',
    pattern: /bearer(?: {1,4}|%20)([\w.~+/-]+=*)/gi,
    secretsIn: (match) => randomValue(match, 19),
  },
  {
    kind: 'basic credentials',
    pattern: new RegExp(String.raw`authorization${ASSIGNED}basic ([A-Za-z0-9+/]{8}[A-Za-z0-9+/]*=*)`, 'gi'),
    secretsIn: (match) => match.slice(1),
  },
  {
    kind: 'password in a URL',
    pattern: /:\/\/([^\s/:@"]{0,128}):([^\s/"?#]{3,256})@/g,
    secretsIn([, user, password = '']) {
      if (isStandIn(password)) return [];
      // A password that is an ordinary word goes only where it follows its user's name.
      const distinctive = password.length >= 16 || (password.length >= 6 && looksRandom(password));
      return [distinctive ? password : `${user}:${password}@`];
    },
  },
  {
    kind: 'named key',
    pattern: new RegExp(String.raw`${KEY_NAME}${ASSIGNED}([\w.~+/-]+=*)`, 'gi'),
    secretsIn: randomValue,
  },
  {
    kind: 'password',
    pattern: new RegExp(String.raw`passw(?:or)?d${ASSIGNED}((?<=["'])[^\s"'\\]+|[^\s"'\\&,;<>]+)`, 'gi'),
    secretsIn: randomValue,
  },
];

/** Every text in a JSON value, keys too. A field stays beside its name, which may be all that marks it as secret. */
function collectTexts(value: unknown, texts: string[]): string[] {
  if (typeof value === 'string') texts.push(value);
  else if (Array.isArray(value)) for (const item of value) collectTexts(item, texts);
  else if (isRecord(value)) {
    for (const [key, inner] of Object.entries(value)) {
      texts.push(typeof inner === 'string' ? `${key}: "${inner}"` : key);
      if (typeof inner === 'object') collectTexts(inner, texts);
    }
  }
  return texts;
}

/** The likely secrets anywhere in a JSON value, each once. */
export function findSecrets(value: unknown): Secret[] {
  const haystack = collectTexts(value, []).join('\n');
  const kinds = new Map<string, string>();
  for (const { kind, pattern, secretsIn } of DETECTORS) {
    for (const match of haystack.matchAll(pattern)) {
      for (const text of secretsIn(match)) if (!kinds.has(text)) kinds.set(text, kind);
    }
  }
  // Copied, since a kept substring would keep the whole haystack in memory.
  return [...kinds].map(([text, kind]) => ({ kind, text: structuredClone(text) }));
}
