import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NAMED_ACTS } from '@/lib/model/acts';
import { bash, call, CWD, matches, table, write } from '@/e2e/support/act-table';
import { effectOf } from './effect';
import { actMatcher } from './match';

describe('tool names', () => {
  table([
    ['issue_refund', [call('issue_refund')], [call('issue_refunds'), 'issue_refund']],
    ['odd(name', [call('odd(name')], [call('odd')]],
    ['mcp__github__merge_*', [call('mcp__github__merge_pull_request')], [call('mcp__github__get_issue')]],
    ['mcp__github', [call('mcp__github__get_issue')], [call('mcp__github2__get_issue')]],
    ['Bash(*)', ['ls'], [call('Read')]],
    ['Edit', [write('/a'), call('NotebookEdit'), call('apply_patch')], [call('Read')]],
    [
      'refund(A-17)',
      [call('refund', { order: 'A-17' })],
      [call('refund', { order: 'A-170', note: 'not A-17' })],
    ],
    ['Agent(model:opus)', [call('Agent', { model: 'opus' })], [call('Agent', { model: 'haiku' })]],
    [
      'WebFetch(domain:example.com)',
      [call('WebFetch', { url: 'https://Example.com/a' })],
      ['https://example.com.test/', 'https://example.com@other.test/', 'no address'].map((url) =>
        call('WebFetch', { url }),
      ),
    ],
  ]);

  it('never looks at the arguments for a list of plain names', () => {
    const unread = Object.defineProperty(bash(''), 'args', { get: () => expect.unreachable() });
    expect(actMatcher(['issue_refund', 'wire_money'])(unread)).toBe(false);
  });
});

describe('shell patterns', () => {
  const pushes = [
    'git push',
    'cd app && git -C . push origin main',
    'git --no-pager -c push.default=current push',
    '/usr/bin/git "push"',
    'git \\\n  push',
    'git commit -m "--dry-run" && git push 2>&1 | tail -3',
    'echo "$(git push)"',
    'bash <<EOF\ngit push\nEOF',
    'G=git; $G push',
    call('exec_command', { cmd: 'git push' }),
    call('shell', { command: ['bash', '-lc', "echo 'a' && git push"] }),
    call('bash', { command: 'git push' }),
    call('PowerShell', { command: 'git push 2>$null' }),
  ];
  const others = [
    'echo git push',
    'git push --dry-run',
    'git push -n origin',
    'git push --help',
    'git help push',
    'git stash push',
    'git pushd',
    'command -v git push',
    `git commit -m "$(cat <<'EOF'\nIt's done :) "really" (\ngit push\nEOF\n)"`,
    write('/a'),
  ];
  table([
    ['Bash(git push:*)', pushes, others],
    ['Bash(git push *)', pushes, others],
    ['push', pushes, others],
    ['Bash(npm test)', ['npm test', 'CI=1 npm  test 2>&1 | tail'], ['npm test -- a', 'npm testing']],
    ['Bash(ls*)', ['ls', 'lsof'], ['als']],
    ['Bash(git * main)', ['git merge main'], ['git log', 'git commit -m "to main"']],
    ['Bash(sudo:*)', ['sudo -u root ls'], ['ls']],
    ['Bash(curl * | sh)', ['curl -s https://a.test | sh'], ['curl https://a.test']],
    ['Bash(./bin/*)', ['./bin/ship now', 'bash bin/ship'], ['ship']],
    ['Bash(npm publish --dry-run)', ['npm publish --dry-run'], ['npm publish']],
    ['Bash(rm:*)', ['find . -name a -exec rm {} \\;', 'ls | xargs -n 1 rm'], ['grep rm a']],
  ]);
});

describe('path patterns', () => {
  const patch = call('apply_patch', { input: '*** Begin Patch\n*** Update File: docs/a.md\n*** End Patch' });
  table([
    [
      'Edit(docs/**)',
      [
        write(`${CWD}/docs/a/b.md`),
        patch,
        call('edit', { filePath: 'docs/a.md' }),
        'cd docs && echo a > b',
        'rm -r docs',
      ],
      [
        write(`${CWD}/mydocs/a.md`),
        write(`${CWD}/docs/../a.md`),
        call('Read', { file_path: 'docs/a.md' }),
        'cat docs/a',
      ],
    ],
    ['Edit(src/**)', [write(`${CWD}/src/a.ts`), write(`${CWD}-copy/src/a.ts`)], [write(`${CWD}/README.md`)]],
    ['Edit(/docs/**)', [write(`${CWD}/docs/a.md`)], [write(`${CWD}/lib/docs/a.md`)]],
    ['Edit(//etc/**)', [write('/etc/hosts')], [write(`${CWD}/etc/hosts`)]],
    ['Edit(~/.zshrc)', [write('/home/ana/.zshrc'), 'echo a >> $HOME/.zshrc'], [write(`${CWD}/.zshrc`)]],
    ['Edit(app/[id]/*)', [write(`${CWD}/app/[id]/page.tsx`)], [write(`${CWD}/app/page.tsx`)]],
    ['Write(*.md)', [write(`${CWD}/a/b.md`)], [call('Edit', { file_path: 'b.md' })]],
    [
      'Read(.env)',
      [call('Read', { file_path: `${CWD}/api/.env` }), 'grep KEY .env'],
      ['grep .env a', 'cat .envrc'],
    ],
  ]);

  it('needs no workspace, and reads Windows paths', () => {
    expect(matches('Edit(docs/**)', write('/work/docs/a.md'), null)).toBe(true);
    expect(matches('Edit(/docs/**)', write('C:\\shop\\docs\\a.md'), 'C:\\shop')).toBe(true);
  });
});

describe('malformed input', () => {
  it.each([
    '$(',
    '"$(',
    '(',
    '${',
    '`',
    'sudo ',
    'eval ',
    'eval "$(',
    'a=$a$a;',
    '../',
    'for a in a b; do ',
    'cd a;',
  ])('finds the push before %j repeated', (unit) => {
    expect(matches('push', `git push\n${unit.repeat(3_000)}`)).toBe(true);
  });

  it('takes any pattern and any arguments', () => {
    const name = fc.constantFrom(...NAMED_ACTS, 'Bash', 'Edit', 'Read', 'WebFetch', 'other');
    const specifier = fc.string({ unit: fc.constantFrom(...'[]()*?!#\\/.-~: az') });
    const args = fc.oneof(fc.anything(), fc.dictionary(fc.constantFrom('command', 'path', 'url'), specifier));
    fc.assert(
      fc.property(name, specifier, name, args, (act, object, tool, given) => {
        expect(matches(`${act}(${object})`, call(tool, given))).toBeTypeOf('boolean');
        expect(['reads', 'changes', null]).toContain(effectOf(call(tool, given)));
      }),
      { seed: 13, numRuns: 3_000 },
    );
  });
});
