import { expect, test } from 'vitest';
import { analyse } from '@/lib/analysis/analyse';
import { createRun } from '@/lib/model/run';
import { withoutHomePaths } from './home-paths';

test.each([
  ['cd /Users/@/shop && ls', 'ann.lee'],
  ['It is in /home/@.', 'ann'],
  ['file:///home/@/a.txt', 'zoë'],
  ['PATH=/bin:/home/@/bin', 'ann'],
  ['Edit(//Users/@/docs/**)', 'ann'],
  [String.raw`C:\Users\@\shop`, 'Ann Lee'],
  [String.raw`{"cwd":"c:\\Users\\@\\shop"}`, 'ann'],
  [String.raw`"one\n/home/@/a\n\/home\/@\/b"`, 'ann'],
  ['/mnt/c/Users/@/a /c/Users/@/b', 'ann'],
  ['cache/Users/@/a', 'ann'],
  ['cat ~@/.profile', 'ann'],
  ['cd ~@ && ls', 'ann'],
  ['?path=%2FUsers%2F@%2Fshop', 'ann'],
  ['projects/-Users-@-shop/1.jsonl', 'ann'],
  ['projects/C--Users-@-shop', 'ann'],
  ['/home/@\n-rw-r--r--  1 @  staff  12 a.txt', 'ann'],
  ['/home/@ and /backup/home/@', 'user'],
])('%s loses the name %s, once', (form, name) => {
  const [text, expected] = [name, 'USER-1'].map((part) => form.replaceAll('@', part));
  expect(withoutHomePaths({ [text]: [text] })).toEqual({ [expected]: [expected] });
  expect(withoutHomePaths(expected)).toBe(expected);
});

test.each([
  'https://api.example/Users/17 and https://example.org/home/news',
  'GET /users/17',
  'src/pages/home/Banner.tsx, ./home/index.ts, --home-dir, go-home-now',
  '/Users/Shared/a',
  '~/a costs ~5k/month, in ~two days; @import "~theme/base"',
])('%s has no home path', (text) => expect(withoutHomePaths(text)).toBe(text));

test('one person keeps one number in every spelling, and no two share one', () => {
  const paths = (ann: string, dashed: string, bob: string) => ({
    text: `/home/USER-1 /home/${ann}/.claude/projects/-home-${dashed}-shop /home/${bob}`,
    project: ann,
  });
  expect(withoutHomePaths(paths('ann.lee', 'ann-lee', 'bob'))).toEqual(paths('USER-2', 'USER-2', 'USER-3'));
});

test.each(['/home/', '\\', '-Users-', '/home/a.', 'C:\\Users\\a '])(
  'gets through a megabyte of %j',
  (unit) => {
    expect(withoutHomePaths(`${unit.repeat(1e6 / unit.length)} /home/ann/x`)).not.toContain('ann');
  },
);

test.each(['vscode://file/Users/@/a', '/Volumes/Backup/Users/@/a', '/data/home/@/a', '--- a/home/@/a'])(
  'the name goes from %j',
  (path) => expect(withoutHomePaths(path.replace('@', 'Ann'))).toBe(path.replace('@', 'USER-1')),
);

test('a home folder’s owner goes where a shell names the account, and stays in prose', () => {
  const texts = (name) => [
    `/home/${name}`,
    `USER=${name}`,
    `${name}@laptop:~$ ls`,
    `~${name}/a`,
    `/tmp/pytest-of-${name}/a`,
  ];
  const prose = 'Ask ann, at ann@example.org.';
  expect(withoutHomePaths([texts('ann'), prose])).toEqual([texts('USER-1'), prose]);
});

test.each([
  ['owner', 'session', false],
  ['recipient', 'tool_result', true],
])(
  'the user’s name as an %s has the same source with and without home paths',
  (argument, source, flagged) => {
    const call = (tool, args, result) => ({
      type: 'call',
      agent: 'lead',
      tool,
      args,
      result,
      succeeded: true,
    });
    const run = createRun({
      id: 'r',
      state: { cwd: '/home/ann/shop' },
      events: [
        { type: 'message', role: 'user', agent: 'lead', text: 'Fix /home/ann/shop/cart.ts' },
        call('Bash', { command: 'git remote -v' }, 'origin https://git.test/ann/shop (push)'),
        call('mcp__git__send_review_request', { [argument]: 'ann' }, 'Done.'),
      ],
    });
    for (const { designations, findings } of [run, withoutHomePaths(run)].map((copy) => analyse(copy))) {
      expect(designations.get(2)).toMatchObject([{ source }]);
      expect(findings.some(({ code }) => code === 'untrusted_designation')).toBe(flagged);
    }
  },
);
