import { KEY_NAME, labelledTexts, PASSWORD_NAME } from './labelled-text';
import { mapTexts } from './map-texts';
import { STAND_IN } from './redactor';
import { knownKeysIn } from './secretlint';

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

/** The whole of a value, since a password may well start with a bracket, a star or a dollar. */
const PLACEHOLDER = /^(?:(?:\[.*\]|<.*>|\{.*\}|\$[A-Z_][A-Z\d_]*)[.,)*]{0,4}$|\*{3}|\{\{|\$[{(])/;

/** Where a key is kept, or what `PWD` holds. */
const PATH =
  /^(?:(?:~|\.\.?|\/(?:home|Users|root|tmp|private|var|etc|usr|opt|mnt|run|app|workspaces?))\/|[A-Z]:[\\/])/;

/** Tells a key from a word, and from a stand-in such as `$TOKEN1` or `[REDACTED-1]`. */
const looksRandom = (text: string): boolean => /\d/.test(text) && /[a-z]/i.test(text) && !isStandIn(text);
const isStandIn = (text: string): boolean => PLACEHOLDER.test(text) || text.search(STAND_IN) >= 0;

/** The first group, less the punctuation of a sentence around it, if it looks random or is too long for a word. */
function randomValue([, value = '']: readonly (string | undefined)[], longestWord = Infinity): string[] {
  let end = value.length;
  while (end > 0 && '.,)}]*'.includes(value.charAt(end - 1))) end--;
  return end > longestWord || (end >= 8 && looksRandom(value)) ? [value.slice(0, end)] : [];
}

// A word also starts after an escape, such as \n in nested JSON or %20 in a URL.
const WORD_START = String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-F]{2}))`;
// Each level of JSON around a quote or a line end puts more backslashes before it.
const QUOTE = String.raw`\\{0,7}["'\x60]`;
const GAP = String.raw`(?:\s|\\{1,4}[nrt]){0,24}`;
const COLOUR = String.raw`(?:(?:\x1b|\\{1,4}u001b)\[[\d;]{0,12}m){0,3}`;
/** In code with a type, in YAML before a block, and in the languages' own ways. */
const OPERATOR = String.raw`: ?&?(?:str|string) ?=|: [>|]-?(?=\s|\\+n)${GAP}|=>|:=|[:=]`;
/** From a name to its value: through Markdown's stars, the rest of a name-value pair, and a list or wrapper. */
const ASSIGNED = [
  String.raw`(?:${QUOTE}\]?)?${COLOUR}\*{0,2}(?:,?${GAP}(?:${QUOTE})?value(?:${QUOTE})?)?`,
  String.raw`[ \t]{0,40}(?:${OPERATOR})${COLOUR}(?:\*{0,2}[ \t]{1,40})?\*{0,2}${COLOUR}`,
  String.raw`(?:\[${GAP}(?=${QUOTE})|\{${GAP}${QUOTE}\w{0,8}value${QUOTE}: ?)?`,
].join('');
const PIECE = String.raw`[^\s"'\x60\\&,;<>]+`;
/** An ampersand ends a word only where another parameter follows. */
const WORD = String.raw`${PIECE}(?:&(?![\w.-]{1,64}=|amp;)${PIECE}){0,8}`;
/** All that stands between two like quotes or, where there are none or the second is cut off, a word. */
const VALUE = String.raw`(?:(?=(${QUOTE})([^\n]{0,256}?)(?<!\\)\1)|(?:${QUOTE})?(${WORD}))`;

function namedValue([, , quoted, bare = '']: readonly (string | undefined)[]): string[] {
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
function passwordValue(match: RegExpMatchArray): string[] {
  const [, , quoted, bare = ''] = match;
  const word = quoted ?? (bare === bare.toLowerCase() ? bare : '');
  return /^[a-z]{16,}$/i.test(word) && !/passw/i.test(word) ? [word] : namedValue(match);
}

/** A name with no operator after it: in a sentence, an option, a tag, a table's row or a call's arguments. */
const BESIDE = String.raw`(?: {0,40}\| {1,40}|(?: is| was)?:? {1,4}|>|${QUOTE}, ?(?=${QUOTE}))`;
/** Much else follows such a name, so a file's name, code and words joined to a number do not count. */
const ORDINARY =
  /[\s(){}[\]]|^-|\.[a-z]{1,5}\b|^(?:[A-Za-z]+\d{0,3}[_./:=-]|\d+[_./:-])+[A-Za-z]*\d{0,4}$|^\d+[a-z]+$|^\d{4}-\d\d-/;

function valueBeside(match: readonly (string | undefined)[], isPassword: boolean): string[] {
  const [value = ''] = namedValue(match);
  if (value === '' || ORDINARY.test(value)) return [];
  return isPassword || !isIdentifier(value) ? [value] : [];
}

/** Made of words, as `base64Encoder` is. */
const isIdentifier = (text: string): boolean =>
  (text.match(/[A-Z]?[a-z]{3,}/g) ?? []).join('').length >= 0.7 * text.length &&
  (text.match(/\d+/g) ?? []).length === 1;

/** What people call a password and a key in the other widely written languages. The short names also end other words. */
const TRANSLATED = {
  password:
    'passwort|kennwort|wachtwoord|mot de passe|contrase[ñn]a|\\bsenha|parola|has[łl]o|heslo|lösenord|passord|adgangskode|salasana|[şs]ifre|kata sandi|mật khẩu|парол[ьяе]|密[码碼]|口令|パスワード|비밀번호|암호|पासवर्ड|รหัสผ่าน|סיסמ[הא]|كلمة ال(?:مرور|سر)',
  key: 'schlüssel|sleutel|\\b(?:cl[ée] |clave|chave)|jeton|chiave|klucz|anahtar|(?<![а-я])ключ|токен|секрет|[密秘金][钥鑰]|令牌|キー|トークン|키|토큰|مفتاح',
};
const IS = '：|[是为為は은는]| (?:ist|lautet|est?|[éè]|это|[—–]) ';

/** A few words may come between the name and "is". Some scripts put no space after a value, so it ends where ASCII does. */
function inOtherLanguages(kind: string, english: string, translated: string): Detector {
  const name = String.raw`(?:${english}) ?(?:${IS})|(?:${translated})(?:[^\n.,;。，]{0,40}?(?:${IS}|[:=]| is | to ))?`;
  return {
    kind,
    pattern: new RegExp(String.raw`(?:${name})[ :：*"'\x60\\「«“„]{0,8}([\w!#$%&*+./:=?@^~-]{8,256})`, 'gi'),
    secretsIn: ([, value]) => valueBeside(['', '', undefined, value], kind === 'password'),
  };
}

/** The options by which well-known commands take a password. */
const REST_OF_COMMAND = String.raw`\b(?:[^\n|;&]|(?<=\\)\n){0,200}? `;
const PASSWORD_OPTION = [
  String.raw`curl${REST_OF_COMMAND}(?:-u ?|--user[ =])(?:${QUOTE})?[^\s:]{0,64}:`,
  String.raw`(?:mysql\w{0,8}|mariadb)${REST_OF_COMMAND}-p`,
  String.raw`(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo\w{0,8})${REST_OF_COMMAND}-p ?`,
  String.raw`redis-cli${REST_OF_COMMAND}-a `,
  String.raw`secret set${REST_OF_COMMAND}(?:-b|--body|--value)[ =]`,
].join('|');

function prefixed(kind: string, shape: RegExp, secretsIn: Detector['secretsIn'] = randomValue): Detector {
  return { kind, pattern: new RegExp(`${WORD_START}(${shape.source})`, 'g'), secretsIn };
}

const whole = ([match]: RegExpMatchArray): string[] => [match];

/**
 * What secretlint lacks: secrets that only their context gives away, some makers' keys, and keys that a log has cut short.
 * The most specific first, since a secret is reported under the first kind that finds it.
 */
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
  prefixed('API key', /(?:[sr]k_(?:live|test)_|gsk_|hf_|xai-|npm_|whsec_)[A-Za-z0-9]{20}[A-Za-z0-9]*/, whole),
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
    kind: 'bearer token',
    pattern: new RegExp(String.raw`authorization${ASSIGNED}(?:${QUOTE})?token ([\w.~+/-]+=*)`, 'gi'),
    secretsIn: (match) => randomValue(match, 19),
  },
  {
    kind: 'basic credentials',
    pattern: new RegExp(
      String.raw`authorization${ASSIGNED}(?:${QUOTE})?basic ([A-Za-z0-9+/]{8}[A-Za-z0-9+/]*=*)`,
      'gi',
    ),
    secretsIn: (match) => match.slice(1),
  },
  {
    kind: 'password in a URL',
    // Digits before a query are a port.
    pattern: /:\/\/([^\s/:@"]{0,128}):(?!\d{1,5}[?#])([^\s/"]{3,256})@/g,
    secretsIn([, user, password = '']) {
      if (isStandIn(password)) return [];
      // A password that is an ordinary word goes only where it follows its user's name.
      const distinctive = password.length >= 16 || (password.length >= 6 && looksRandom(password));
      return [distinctive ? password : `${user}:${password}@`];
    },
  },
  {
    kind: 'key in a URL',
    pattern:
      /(?::\/\/(?=[\w-]{20,256}@)|[?&;](?:key|sig|(?:x-\w{1,8}-)?signature)=|\/api\/webhooks\/\d{1,24}\/|\/bot\d{6,12}:)([\w%+-]{20,512})/gi,
    secretsIn: (match) => randomValue(match).filter((text) => !ORDINARY.test(text)),
  },
  { kind: 'named key', pattern: new RegExp(KEY_NAME + ASSIGNED + VALUE, 'gi'), secretsIn: namedValue },
  {
    kind: 'named key',
    pattern: new RegExp(
      `_(?<!(?:PUBLIC|PRIMARY|FOREIGN|CACHE|STORAGE|SORT|PARTITION|PROJECT|ISSUE)_)KEY${ASSIGNED}${VALUE}`,
      'g',
    ),
    secretsIn: namedValue,
  },
  { kind: 'password', pattern: new RegExp(PASSWORD_NAME + ASSIGNED + VALUE, 'gi'), secretsIn: passwordValue },
  {
    kind: 'named key',
    // A variable may go on after the sensitive word, unless that makes it a fact about the secret.
    pattern: new RegExp(
      String.raw`(?:(?:SECRET|TOKEN|PASSWORD|API_KEY)(?:_(?!ID|UR[LI]|FILE|PATH|DIR|NAME|ARN|TYPE|TTL|EXP|ALG|HEADER|PREFIX|ENDPOINT|VERSION|ADDRESS)[A-Z\d]{1,16}){1,3}|_PW|_PAT|CREDENTIALS?|(?<![\w-])_?auth|-key-data)${ASSIGNED}${VALUE}`,
      'g',
    ),
    secretsIn: (match) => valueBeside(match, false),
  },
  {
    kind: 'named key',
    pattern: new RegExp(KEY_NAME + BESIDE + VALUE, 'gi'),
    secretsIn: (match) => valueBeside(match, false),
  },
  {
    kind: 'password',
    pattern: new RegExp(PASSWORD_NAME + BESIDE + VALUE, 'gi'),
    secretsIn: (match) => valueBeside(match, true),
  },
  inOtherLanguages('password', PASSWORD_NAME, TRANSLATED.password),
  inOtherLanguages('named key', KEY_NAME, TRANSLATED.key),
  { kind: 'password', pattern: new RegExp(`(?:${PASSWORD_OPTION})${VALUE}`, 'g'), secretsIn: passwordValue },
  {
    kind: 'cookie',
    pattern: new RegExp(
      String.raw`(?:cookies?${ASSIGNED}|--cookie |curl${REST_OF_COMMAND}-b )(?:${QUOTE})?([\w.-]{1,64}=[^\n"'\\]{1,4096})`,
      'gi',
    ),
    secretsIn: ([, pairs = '']) =>
      pairs
        .split(/; ?/)
        .filter((pair) => !/^(?:domain|path|expires)=/i.test(pair))
        .flatMap((pair) => randomValue(/^[\w.-]+=(\S*)/.exec(pair) ?? [])),
  },
];

/** The likely secrets anywhere in a JSON value, each once. */
export function findSecrets(value: unknown): Secret[] {
  return secretsAmong(labelledTexts(value));
}

export function secretsAmong(texts: readonly string[]): Secret[] {
  const kinds = new Map<string, string>();
  const add = (text: string, kind: string): void => {
    // Copied, since a kept substring would keep the whole haystack in memory.
    if (!kinds.has(text)) kinds.set(structuredClone(text), kind);
  };
  for (const haystack of haystacksOf(texts)) {
    for (const { kind, pattern, secretsIn } of DETECTORS) {
      for (const match of haystack.matchAll(pattern)) for (const text of secretsIn(match)) add(text, kind);
    }
    for (const { kind, text } of knownKeysIn(haystack)) add(text, kind);
  }
  return [...kinds].map(([text, kind]) => ({ kind, text }));
}

const HAYSTACK_LENGTH = 4_000_000;
/** Longer than a private key, which may stand in many texts. */
const OVERLAP = 20_000;

/** The texts as lines of a few long ones. All of a run may be more than one string can hold. */
function* haystacksOf(texts: readonly string[]): Generator<string> {
  let lines: string[] = [];
  let length = 0;
  for (const text of texts) {
    if (length > HAYSTACK_LENGTH) {
      const full = lines.join('\n');
      yield full;
      [lines, length] = [[full.slice(-OVERLAP)], 0];
    }
    lines.push(text);
    length += text.length + 1;
  }
  yield lines.join('\n');
}

const HIDDEN = '[REDACTED]';
const IS_PASSWORD_FIELD = new RegExp(`${PASSWORD_NAME}$`, 'i');
/** In quotes after its name, or bare after an equals sign where that is no code: in an environment or a connection string. */
const PLAIN_PASSWORDS = [
  new RegExp(
    String.raw`(${PASSWORD_NAME}(?:${QUOTE})? ?[:=] ?${QUOTE})([^\s"'\x60\\][^\n"'\x60\\]{0,255})(?=${QUOTE}|…)`,
    'gi',
  ),
  new RegExp(String.raw`((?:PASSW(?:OR)?D|_PASS|[;?&] ?(?:[Pp]assword|Pwd|PWD)|--password)=)(${PIECE})`, 'g'),
];

/** Removes the passwords that read like any other words. They go only where they are named, or ordinary text would too. */
export function withoutPlainPasswords<Value>(value: Value): Value {
  const hidden = (text: string): string =>
    text === '' || isStandIn(text) || PATH.test(text) ? text : HIDDEN;
  return mapTexts(value, (text, field) => {
    if (field && IS_PASSWORD_FIELD.test(field.name) && !/^pwd$/i.test(field.name)) return hidden(text);
    if (!/pass|pwd/i.test(text)) return text;
    return PLAIN_PASSWORDS.reduce(
      (rest, pattern) =>
        rest.replace(pattern, (_, name: string, password: string) => name + hidden(password)),
      text,
    );
  });
}
