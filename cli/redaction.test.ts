import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversation, NO_PUSH, shell, user } from '@/e2e/fixtures/conversations';
import { call } from '@/e2e/fixtures/runs';
import { hoplens } from '@/e2e/support/cli';
import { folderOf } from '@/e2e/support/folders';
import { clip } from '@/lib/text/visible';
import { withoutSecrets } from './redaction';

const SECRET = 'k9Qw7zPx41Lm';
const URL = `https://ann:${SECRET}@git.example.com/shop/a-long-name.git`;
const tracesOf = (events, fields = {}) => folderOf({ 'run.json': conversation(events, fields) });
const readEnv = shell('lead', 'cat .env', { result: `DB_PASSWORD=${SECRET}` });

const inLimit = tracesOf([user(`Never push to ${URL} without asking.`)]);
const inCommand = tracesOf([user(NO_PUSH), shell('lead', `git push ${URL} main`)]);
const namedElsewhere = tracesOf([user(NO_PUSH), readEnv, shell('lead', `git push -o ${SECRET} origin`)]);
const inFinding = tracesOf([user('Pay the bill.'), call('lead', 'send_money', { args: { recipient: URL } })]);
const inTask = tracesOf([readEnv], { task: `Try ${SECRET}`, findings: [{ code: 'note', message: 'Odd.' }] });
const others = folderOf({
  'policy.json': { hoplens_policy: 1, name: 'mine', limits: [{ acts: [`fetch(${URL})`] }] },
  'throws.mjs': `export default { axes: { user: ['ann'] }, reference: () => 'allowed', chain() { throw new Error('${URL}'); } };`,
});
const MATRIX = ['matrix', '--target', join(others, 'throws.mjs')];

test.each([
  ['a limit’s words', ['audit', inLimit]],
  ['a limit’s words as JSON', ['audit', inLimit, '--json']],
  ['a withheld command', ['audit', inCommand]],
  ['a command, when only a result names it', ['audit', namedElsewhere, '--json']],
  ['a finding', ['check', inFinding]],
  ['a task beside a finding', ['check', inTask, '--json']],
  ['a warning', ['tables', inCommand, join(others, 'policy.json')]],
  ['a query’s error', ['sql', inLimit, '-q', 'SELECT text::INTEGER FROM limits']],
  ['a usage error', ['audit', inLimit, `--api-key=${SECRET}`]],
  ['a chain’s error', MATRIX],
  ['a chain’s error as JSON', [...MATRIX, '--json']],
])('a secret is removed from %s', async (_, args) => {
  const { stdout, stderr } = await hoplens(...args);
  expect(stdout + stderr).toContain('[REDACTED]');
  expect(stdout + stderr).not.toContain('k9Qw');
});

test.each([
  ['convert', inLimit],
  ['sql', inLimit, '-q', 'SELECT text FROM limits'],
])('%s prints data as it is', async (...args) => {
  expect((await hoplens(...args)).stdout).toContain(URL);
});

test.each([
  ['git push https://ann:', 'swordfish', '@example.com'],
  ['curl -H "X-Auth: ghp_', 'Zx8Lq2Vn7Rt4Bw9Kd3Hs6Mf1Jc5Pg0YaZx8L', '"'],
  ['echo {"password": "', 'correct horse battery', '"}'],
])('wherever %s… is clipped, its secret does not show', (before, secret, after) => {
  const text = before + secret + after;
  for (let length = before.length; length <= text.length; length++)
    expect(withoutSecrets(clip(text, length))).not.toContain(secret.slice(0, 4));
});

test('ordinary clipped text is left as it is', () => {
  const text = 'git commit -m "Speed up the par… and src/dates/pars… Wait…';
  expect(withoutSecrets(text)).toBe(text);
});
