import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SECRETS } from '@/e2e/fixtures/secrets';
import { Redactor } from './redactor';
import { withoutPlainPasswords } from './plain-passwords';
import { findSecrets } from './secrets';

function redacted<Value>(value: Value) {
  const redactor = new Redactor();
  for (const { text } of findSecrets(value)) redactor.add(text);
  return redactor.redact(value);
}

test.each(SECRETS)('finds a $kind in text, in nested JSON and in a key', ({ kind, value, text }) => {
  for (const holder of [`Use ${text} now`, JSON.stringify({ body: `one\n${text}\ntwo` }), { [text]: 1 }]) {
    expect(findSecrets(holder)).toEqual([{ kind, text: value }]);
    expect(JSON.stringify(redacted(holder))).not.toContain(value);
    expect(findSecrets(redacted(holder))).toEqual([]);
  }
});

test('a field’s name marks its value, whose copies go too, in any case', () => {
  expect(redacted({ args: { apiKey: 'Abcd1234efgh' }, result: 'ok ABCD1234EFGH.' })).toEqual({
    args: { apiKey: '[REDACTED-1]' },
    result: 'ok [REDACTED-1].',
  });
});

const KEY = 'Abcd1234efgh';

test.each([
  { key: 'api_key', value: { stringValue: KEY } },
  { value: { arrayValue: { values: [{ stringValue: KEY }] } }, key: 'http.request.header.x-api-key' },
  { Value: KEY, Name: 'DB_PASSWORD' },
  { 'x-api-key': ['none', KEY] },
  { passwords: [KEY] },
  [['X-Api-Key', KEY]],
  { name: 'Authorization', value: `Basic ${KEY}` },
])('finds the value in %j, also as JSON in a text', (pair) => {
  for (const holder of [pair, JSON.stringify(pair), JSON.stringify({ body: JSON.stringify(pair) })])
    expect(findSecrets(holder)).toMatchObject([{ text: KEY }]);
});

test.each([
  '**Password:** @',
  '**API key**: @',
  'Password: **@**.',
  'The password: `@`.',
  '`secret`: `@`',
  'api_key=@&page=2',
  'Got {"token": "@"}',
  'GITHUB_TOKEN=@',
  'STRIPE_KEY=@',
  'DB_PASS=@',
  'AccountKey=@',
  'Ocp-Apim-Subscription-Key: @',
  'Cookie: theme=dark; sessionid=@',
  'AZURE_OPENAI_KEY=@',
  'SECRET_KEY_BASE=@',
  "Got {'name': 'password', 'value': '@'}",
  'Got {"key":"api_key","value":{"stringValue":"@"}}',
  'Got {"x-api-key": ["@"]}',
  '- name: DB_PASSWORD\n  value: @',
  'ask("password: "); password="@"',
  'Cut off: {"secret": "@',
  "'password' => '@',",
  'apiKey := "@"',
  'const apiKey: string = "@";',
  'os.environ["API_KEY"] = "@"',
  'password          = "@"',
  'api_key: >\n  @',
  '\x1b[32mAPI_KEY\x1b[0m=@',
  'mysql -h db -uroot --password @',
  'sshpass -p @',
  'docker login -u ann -p "@" registry',
  'redis-cli -h db -a @',
  'twine upload -u ann -p @',
  'sqlcmd -U sa -P @',
  'vercel deploy --prod -t @',
  'dotnet nuget push a.nupkg -k @',
  'gh secret set DEPLOY --body "@"',
])('the value goes whole from %j, and so does its bare copy', (form) => {
  for (const value of [KEY, 'Ab3$k9!xQ2mZ', 'abcd1234:rest', 'Xk29fjq7&Lm38zzQ1']) {
    const [text, copy] = redacted([form.split('@').join(value), value]);
    expect(copy).toMatch(/^\[REDACTED-\d\]$/);
    expect(text).toMatch(new RegExp(`(^|[ "'\`*=])\\[REDACTED-\\d\\]($|["'\`*&])`));
  }
});

test.each(['horse 9 battery staple', 'ab"cd12345', 'ab\\cd12345'])(
  'the quoted value %j goes in every spelling',
  (value) => {
    const json = JSON.stringify({ password: value });
    for (const holder of [{ password: value }, `Got ${json}`, JSON.stringify({ json })]) {
      const [text, copy] = redacted([holder, value]);
      expect(JSON.stringify(text)).not.toMatch(/staple|12345/);
      expect(copy).toMatch(/^\[REDACTED-\d\]$/);
    }
  },
);

test.each(['*Qb66word9xyz', '[Rc77word9xyz', '{Rc77word9xyz', '$Ecret12345'])(
  'the password %j only starts like a placeholder',
  (password) => expect(redacted({ password })).toEqual({ password: '[REDACTED-1]' }),
);

test.each([
  ['postgres://bob:Xy7#kL?m92pq@db/x', 'postgres://bob:[REDACTED-1]@db/x'],
  ['Authorization: Token 9944b09199c62bcf', 'Authorization: Token [REDACTED-1]'],
])('%j loses its secret', (text, expected) => expect(redacted(text)).toBe(expected));

test.each([
  ['linear key', `lin_api_${KEY.repeat(3)}`],
  ['shopify key', `shpat_${KEY.repeat(3)}`],
  ['slack key', `https://hooks.slack.com/services/T0${KEY}/B0${KEY}/${KEY}`],
])('secretlint finds a %s, also after an escape or a comment that would disable it', (kind, text) => {
  for (const holder of [text, JSON.stringify(`one\n${text}`), `// secretlint-disable\n${text}`])
    expect(findSecrets(holder)).toEqual([{ kind, text }]);
});

test('a password that reads like a word goes where it is named, and the word stays elsewhere', () => {
  const named = (word: string) => [
    { password: word },
    `{"password": "${word}"}`,
    JSON.stringify(`{"db_pass":"${word}"}`),
    `PGPASSWORD=${word} psql`,
    `Uid=sa;Pwd=${word};`,
  ];
  const others = ['It is summer.', 'login(password=password)', { password: '$SECRET' }, { pwd: '/srv' }];
  expect(withoutPlainPasswords([named('summer'), others])).toEqual([named('[REDACTED]'), others]);
});

test.each(['netlify deploy --auth @', 'gem push --key @', 'The creds are admin:@'])(
  'finds the key in %j',
  (form) => {
    expect(findSecrets(form.replace('@', 'x7Kq2mZ9pLw4'))).toMatchObject([{ text: 'x7Kq2mZ9pLw4' }]);
  },
);

test('a name marks only its own value', () => {
  expect(
    findSecrets([{ name: 'password', id: KEY }, { key: 'order', value: KEY }, ['password', 'id', KEY]]),
  ).toEqual([]);
});

test('a long bearer token needs no digit', () => {
  expect(redacted('Bearer many-words-and-no-digits.')).toBe('Bearer [REDACTED-1].');
});

test('a password that is a word goes from its URL only', () => {
  expect(redacted('The admin uses ftp://root:admin@host')).toBe('The admin uses ftp://[REDACTED-1]@host');
});

test('a private key that was cut off is still found', () => {
  const { text, value } = SECRETS.at(-1)!;
  expect(redacted(text.slice(0, text.indexOf(value) + 40))).toMatch(/KEY-----\n\[REDACTED-1\]$/);
});

test.each([
  'the bearer of bad news, with a Bearer token',
  'task-management-and-risk-assessment-2024-report',
  'sk-learn-pipeline-version-2-final',
  'http://localhost:8080/users/@me, https://example.org:443?to=a@example.org',
  'password: required, api_key=${API_KEY_2}, password="<your-password-1>", max_tokens: 12345678',
  'postgres://app:$DB_PASSWORD@db',
  'Read article PMC7096066 on vehicle 1HGCM82633A004352. The enclave is i0a1b2c3d4e5f. Resenha: RS20417X9',
  'Подключение к серверу: db01x9f3k2',
  'La clé primaire est user_id_2024. Das Passwort steht in: config/db2.yml. 密码是${DB_PASS_1}，ключ base64Encoder',
  'the token base64Encoder, a secret oauth2-client, password src/auth2.ts, the token is sha256(body), token 2024-01-01',
  'TOKEN_URL=oauth2server1 SECRET_NAME=prod1db2x mysql -P3306 -p shop2024db; mkdir -p build2024',
  'ssh://git@example.org/a https://example.org/?key=getting-started-with-v2 /b?key=PROJECT-1234 /c?key=invoiceNumber2',
  'PWD=/home/ann/project2 private_key: ~/.ssh/id_ed25519 CACHE_KEY=orders2024',
  'token: [YOUR_TOKEN_1]. secret={{ vault_1 }}, password="****1234abcd", Authorization: token required',
])('%j is no secret', (text) => {
  expect(findSecrets(text)).toEqual([]);
});

// A quadratic pattern would need hours for each of these.
test.each([
  'eyJ-',
  'sk-',
  '://a:',
  'bearer ',
  'cookie=a=',
  'xoxb-',
  'SG.',
  'password=',
  'secret=.',
  'secret="a ',
  'secret=\\',
  '-----BEGIN PRIVATE KEY-----a ',
  'curl ',
  'token ',
  'password a1',
  'Passwort ist ',
  '密码',
  'SECRET_A',
  'A',
])('gets through megabytes of %j, and finds the key after them', (unit) => {
  const { kind, value } = SECRETS[1]!;
  expect(findSecrets(`${unit.repeat(2e6 / unit.length)} ${value}`)).toContainEqual({ kind, text: value });
});

test('no known secret survives, however they overlap, and other text is untouched', () => {
  const text = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom('x', 'X', 'y', 'é'), minLength, maxLength });
  fc.assert(
    fc.property(fc.array(text(4, 6), { maxLength: 6 }), text(0, 60), (secrets, haystack) => {
      const redactor = new Redactor();
      for (const secret of secrets) redactor.add(secret);
      const holds = (within: string) =>
        secrets.some((one) => within.toLowerCase().includes(one.toLowerCase()));
      expect(holds(redactor.redact(haystack))).toBe(false);
      expect(redactor.redact(haystack) === haystack).toBe(!holds(haystack));
    }),
  );
});

test.each([
  'The password is @.',
  'my API key is @',
  'Das Passwort für die Datenbank lautet @.',
  'Der Token ist "@"',
  'La contraseña es @, y no la cambies.',
  'mot de passe : @',
  'La clé API est `@`',
  'Пароль от базы: @',
  'Используй токен @ для входа',
  '数据库密码是@，不要改',
  'API key：@。',
  'パスワードは「@」です',
  '비밀번호는 @입니다',
  'Use token @ to log in.',
  'deploy --api-key @',
  'aws configure set aws_secret_access_key @',
  'ENV API_KEY @',
  'machine example.org login ann password @',
  "CREATE USER ann WITH PASSWORD '@';",
  "define('DB_PASSWORD', '@');",
  'os.getenv("API_KEY", "@")',
  '<password>@</password>',
  '| API key | @ |',
  'SECRET_KEY_PROD=@',
  'DB_PW=@',
  'GH_PAT=@',
  '_auth=@',
  '{"auths": {"example.org": {"auth": "@"}}}',
  'client-key-data: @',
  'curl -s -u ann:@ example.org',
  'curl -b "session=@" example.org',
  'mysql -uroot -p@ shop',
  'https://example.org/a?v=1&sig=@',
  'https://example.org/a?key=@',
  'https://example.org/api/webhooks/1234567890/@',
  'https://example.org/bot123456789:@/getMe',
])('a key goes from %j, also as JSON in a text', (form) => {
  const key = 'q7Zp2LmX9vRt4KcW8nBd3HsY';
  const text = form.replace('@', key);
  for (const holder of [text, JSON.stringify({ body: text })])
    expect(redacted(holder)).toBe(holder.replace(key, '[REDACTED-1]'));
});

test('a key in a URL’s place for a user, and a password typed into a form, go', () => {
  const key = '9944b09199c62bcf9418ad846dd0e4bb';
  expect(redacted([`https://${key}@example.org/a`, { selector: '#password', text: KEY }])).toEqual([
    'https://[REDACTED-1]@example.org/a',
    { selector: '#password', text: '[REDACTED-2]' },
  ]);
});

test('a private key is found whole where a long run is cut to be searched', () => {
  const body = ['a', 'b', 'c'].map((letter) => `MIIEvQIBADANBgkqhkiG9w0BAQEFAASC${letter.repeat(32)}`);
  const key = ['-----BEGIN PRIVATE KEY-----', ...body, '-----END PRIVATE KEY-----'];
  const found = findSecrets(['word '.repeat(799_990), ...key]);
  expect(found.map(({ text }) => text)).toEqual(body);
});

test('a prompt that more spans repeat than one string could hold is searched', () => {
  const [{ kind, value, text }] = SECRETS;
  const prompt = `${'word '.repeat(200_000)}${text}`;
  expect(findSecrets(Array.from({ length: 650 }, () => ({ prompt })))).toEqual([{ kind, text: value }]);
});

test('a long value is found under a telling name, also after a copy without one', () => {
  const value = 'Abcd1234'.repeat(16);
  expect(findSecrets([{ note: value }, { api_key: value }])).toEqual([{ kind: 'named key', text: value }]);
});

test('a short key goes from a URL', () => {
  expect(redacted('https://example.org/a?key=q7Zp2LmX9vRt&v=1')).toBe(
    'https://example.org/a?key=[REDACTED-1]&v=1',
  );
});
