import { KEY_NAME, PASSWORD_NAME } from './labelled-text';
import {
  ASSIGNED,
  BESIDE,
  isStandIn,
  looksRandom,
  namedValue,
  ORDINARY,
  passwordValue,
  QUOTE,
  randomValue,
  VALUE,
  valueBeside,
} from './secret-values';

interface Detector {
  kind: string;
  /** Linear in the text: what it repeats is bounded, or ends the pattern, or stops where a match could start. */
  pattern: RegExp;
  secretsIn(match: RegExpMatchArray): string[];
}

// A word also starts after an escape, such as \n in nested JSON or %20 in a URL.
const WORD_START = String.raw`(?<![A-Za-z0-9](?<!\\[nrt]|%[0-9A-F]{2}))`;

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
  String.raw`(?:sshpass|(?:docker|podman|az|oc|registry) login|mongo\w{0,8}|twine upload|(?:poetry|uv|flit) publish)${REST_OF_COMMAND}-p ?`,
  String.raw`(?:sqlcmd|bcp|ipmitool)${REST_OF_COMMAND}-P ?`,
  String.raw`(?:vercel|uv publish)${REST_OF_COMMAND}-t `,
  String.raw`(?:nuget|choco) push${REST_OF_COMMAND}-k `,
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
export const DETECTORS: Detector[] = [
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
  {
    kind: 'key in a URL',
    // A short value under this name is as often a record's name.
    pattern: /[?&;](?:key|sig|auth)=([\w%+-]{10,19})(?![\w%+-])/gi,
    secretsIn: ([, value]) => valueBeside(['', '', undefined, value], false),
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
    pattern: new RegExp(
      String.raw`(?:--(?:auth|key|pass|pat)[ =]|\b(?:creds|credentials|login)(?: are| is|:)? [\w.@-]{1,64}:)${VALUE}`,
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
