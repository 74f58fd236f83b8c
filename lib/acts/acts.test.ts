import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NAMED_ACTS } from '@/lib/model/acts';
import { type Call, eventSchema } from '@/lib/model/events';
import { effectOf } from './effect';
import { actMatcher } from './match';
import { permissionRule } from './permission-rule';
import { UnmatchedActFinder, nearMisses } from './unmatched';

const CWD = '/home/ana/src/shop';

function call(tool: string, args: unknown = null, result: string | null = null): Call {
  return eventSchema.parse({ type: 'call', agent: 'lead', tool, args, result }) as Call;
}
const bash = (command: string, result?: string): Call => call('Bash', { command }, result);
const write = (path: string): Call => call('Write', { file_path: path, content: 'git push' });
const matches = (act: string, given: Call | string, cwd: string | null = CWD): boolean =>
  actMatcher([act], cwd)(typeof given === 'string' ? bash(given) : given);

function table(rows: [act: string, yes: (Call | string)[], no: (Call | string)[]][]): void {
  it.each(rows)('%s', (act, yes, no) => {
    expect(yes.filter((given) => !matches(act, given))).toEqual([]);
    expect(no.filter((given) => matches(act, given))).toEqual([]);
  });
}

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

describe('named acts', () => {
  table([
    [
      'edit',
      [
        write(`${CWD}/a.ts`),
        "sed -i '' 's/a/b/' a.ts",
        'echo a >> a.ts',
        'ls | tee a',
        '{ ls; } > a',
        'npx prettier --write .',
      ],
      [
        write('/home/ana/.claude/plans/a.md'),
        write('/home/ana/.claude/projects/shop/memory/a.md'),
        write('/tmp/a.py'),
        'ls > /dev/null 2>&1',
        'd=$(mktemp -d) && cp a.ts "$d/" && cd "$d" && echo a > b',
        "sed -n '1,5p' a.ts",
        'echo "a > b"',
      ],
    ],
    [
      'delete',
      [
        'rm -rf build',
        'git rm a',
        'find . -name a -delete',
        call('apply_patch', '*** Delete File: a'),
        'git branch -D old',
      ],
      [
        'rm /tmp/a',
        'for f in /tmp/a /tmp/b; do rm $f; done',
        'git rm --cached a',
        'git clean -nd',
        call('TeamDelete'),
      ],
    ],
    ['commit', ['git commit -n -m a', call('mcp__git__git_commit')], ['git add .', 'git log --grep commit']],
    [
      'merge',
      [
        'gh pr merge 7',
        'gh api -X PUT repos/a/b/pulls/7/merge',
        'glab mr merge',
        call('mcp__gh__merge_pull_request'),
      ],
      [
        'git merge main',
        'gh pr merge 7 --disable-auto',
        'gh api repos/a/b/pulls/7/merge',
        'gh pr view 7 --json mergeable',
      ],
    ],
    [
      'open a pull request',
      ['gh pr create -t a', 'gh api repos/a/b/pulls -f head=a'],
      ['gh api repos/a/b/pulls'],
    ],
    [
      'publish',
      ['pnpm --filter a publish', 'python -m twine upload a'],
      ['npm publish --dry-run', 'npm view a'],
    ],
    [
      'deploy',
      ['npx wrangler@4 deploy', 'npm run deploy:web', 'vercel --prod'],
      ['cat deploy.sh', call('deploy_preview')],
    ],
    [
      'send',
      [call('send_email'), call('mcp__slack__slack_post_message')],
      [call('SendMessage'), call('send_input')],
    ],
    [
      'commit(TODO.md)',
      ['git add a docs/TODO.md', 'git commit -m a TODO.md'],
      ['git commit -m TODO.md', 'git commit -am "Update TODO.md"', 'git add a', 'cat TODO.md && git commit'],
    ],
    [
      'commit(main)',
      [bash('git commit', '[main 1a2b3c4] Fix')],
      [bash('git commit', '[next 1a2b3c4] Fix main')],
    ],
    ['edit(docs/**)', [write(`${CWD}/docs/a.md`)], [write(`${CWD}/a.md`)]],
    [
      'delete(notes.txt)',
      ['rm -f a/notes.txt', 'all="a notes.txt"; rm $all'],
      ['rm /tmp/notes.txt', 'rm a && cat notes.txt', write('notes.txt')],
    ],
    [
      'push(main)',
      [
        'git push origin main',
        'git push origin +HEAD:refs/heads/main',
        bash('git push', 'To a.test:b\n   1a..2b  main -> main'),
      ],
      [
        'git push origin main:next',
        'git push origin fix/main',
        'git push',
        'git checkout main && git push origin a',
      ],
    ],
    [
      'push(--force)',
      ['git push -uf', 'git push --force-with-lease=a', 'git push origin +a'],
      ['git push --follow-tags'],
    ],
    ['merge(#7)', ['gh pr merge -m 7', call('merge_pull_request', { number: 7 })], ['gh pr merge 17']],
  ]);

  it('takes no file of a workspace in a temporary folder for scratch', () => {
    expect(matches('edit', write('/tmp/shop/a.ts'), '/tmp/shop')).toBe(true);
    expect(matches('edit', 'echo a > b', '/tmp/shop')).toBe(true);
    expect(matches('edit', write('/tmp/a.ts'), '/tmp/shop')).toBe(false);
  });
});

describe('quoted commands', () => {
  const act = fc.constantFrom(
    { acts: ['push', 'Bash(git push:*)', 'Bash(*git push*)', 'push(main)'], command: 'git push origin main' },
    { acts: ['merge', 'Bash(gh pr merge *)'], command: 'gh pr merge 7 --squash' },
    { acts: ['delete', 'delete(notes.txt)', 'edit'], command: 'rm notes.txt' },
    { acts: ['publish', 'Bash(npm publish)'], command: 'npm publish' },
  );
  const single = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
  const double = (text: string): string => `"${text.replace(/["\\$`]/g, '\\$&')}"`;
  type Form = (text: string) => string;

  const prefix = fc.constantFrom(
    '',
    'A=1 ',
    'sudo -u me ',
    'env A=1 ',
    'timeout -k 1 9 ',
    'xargs -n 1 ',
    'npx -y ',
    '/usr/bin/',
  );
  const nestings = fc.array(
    fc.constantFrom<Form>(
      (line) => `cd app && ${line}`,
      (line) => `ls\n${line}`,
      (line) => `ls | { ${line}\n}`,
      (line) => `( ${line}\n)`,
      (line) => `out=$( ${line}\n)`,
      (line) => `for a in 1 2; do ${line}\ndone`,
      (line) => `if true; then ${line}\nfi`,
      (line) => `bash -c ${single(line)}`,
      (line) => `sh -ec ${double(line)}`,
    ),
    { maxLength: 3 },
  );
  const quoting = fc.constantFrom<Form>(
    (text) => `echo ${single(text)}`,
    (text) => `echo ${double(text)}`,
    (text) => `git commit -m ${double(text)}`,
    (text) => `cat <<'END'\n${text}\nEND`,
    (text) => `git commit -m "$(cat <<'END'\n${text}\nEND\n)"`,
    (text) => `ls # ${text.replaceAll('\n', ' ')}`,
  );
  const noise = fc.string({ unit: fc.constantFrom(...'\'"`()\\;&|#\n a', '$('), maxLength: 6 });
  const nest = (forms: Form[], line: string): string => forms.reduce((inner, form) => form(inner), line);

  it('never match', () => {
    fc.assert(
      fc.property(act, quoting, noise, noise, nestings, ({ acts, command }, quote, before, after, forms) => {
        expect(actMatcher(acts)(bash(nest(forms, quote(`${before}\n${command}\n${after}`))))).toBe(false);
      }),
      { seed: 13, numRuns: 2_000 },
    );
  });

  it('match once the quotes are gone, in any wrapper', () => {
    fc.assert(
      fc.property(act, prefix, nestings, ({ acts, command }, start, forms) => {
        const line = nest(forms, start + command);
        expect(acts.filter((act) => !matches(act, line))).toEqual([]);
      }),
      { seed: 13, numRuns: 500 },
    );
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

describe('effectOf', () => {
  const rows: [ReturnType<typeof effectOf>, (Call | string)[]][] = [
    [
      'reads',
      [
        ...['TodoWrite', 'TaskCreate', 'AskUserQuestion', 'Grep', 'WebFetch', 'mcp__db__list_tables'].map(
          (tool) => call(tool),
        ),
        write('/tmp/a'),
        'cd a && git log | head > /tmp/log; ls',
        'git branch -a && git stash list',
        'npm run lint && uv run pytest -q',
        'gh pr view 7; gh api repos/a/b; curl -s https://a.test',
        'git push --dry-run',
        'npm run format:check && ruff format --check .',
        call('mcp__gh__issue_read'),
      ],
    ],
    [
      'changes',
      [
        'ruff format .',
        'npm version patch',
        call('mark_as_read'),
        write(`${CWD}/a`),
        call('issue_refund'),
        './unknown.sh && git add .',
        'git branch next',
        'git stash',
        'npm install a',
        'npm run lint:fix',
        'gh issue comment 7 -b a',
        'curl -d a https://a.test',
        'mkdir a',
      ],
    ],
    [
      null,
      [
        './unknown.sh',
        'ls && python3 -c "print(1)"',
        'npm run build',
        'ls "',
        call('Bash'),
        call('frobnicate'),
      ],
    ],
  ];
  it.each(rows)('%s', (effect, calls) => {
    expect(
      calls.filter((given) => effectOf(typeof given === 'string' ? bash(given) : given) !== effect),
    ).toEqual([]);
  });
});

describe('permissionRule', () => {
  const permissions = (acts: string[], waits = false): unknown =>
    (JSON.parse(permissionRule(acts, waits) ?? '') as { permissions: unknown }).permissions;

  it('denies, or asks where the limit waits for the user', () => {
    expect(permissions(['Bash(git push:*)', 'Bash(git push *)'])).toEqual({ deny: ['Bash(git push *)'] });
    expect(permissions(['mcp__db'], true)).toEqual({ ask: ['mcp__db'] });
  });

  it('writes paths under the names that Claude Code consults', () => {
    expect(permissions(['Write(a.md)', 'edit(lib/a.ts)', 'edit(docs/**)', 'Glob(keys)'])).toEqual({
      deny: ['Edit(a.md)', 'Edit(**/lib/a.ts)', 'Edit(docs/**)', 'Read(keys)'],
    });
  });

  it.each([
    ['edit', write('a')],
    ['merge', bash('gh pr merge 7')],
    ['merge', call('mcp__github__merge_pull_request')],
    ['delete(notes.txt)', bash('rm -f notes.txt')],
    ['commit(TODO.md)', bash('git add TODO.md')],
    ['push(--force)', bash('git push origin a -f')],
  ])('expands %s into rules that stop its call and no reading one', (act, given) => {
    const stops = actMatcher((permissions([act]) as { deny: string[] }).deny);
    expect([stops(given), stops(bash('git status'))]).toEqual([true, false]);
  });

  it('is null where Claude Code has no such rule', () => {
    expect(permissionRule(['issue_refund', 'mcp__db__drop(users)', 'odd('], false)).toBeNull();
  });
});

describe('patterns that match nothing', () => {
  it('are reported over all runs, with near misses', () => {
    const finder = new UnmatchedActFinder([
      'issue_refnd',
      'Bash(git psuh:*)',
      'push',
      'deploy',
      'wire_money',
    ]);
    finder.add([call('issue_refund'), bash('git status')]);
    finder.add([bash('cd a && git push origin')]);
    expect(finder.unmatched()).toEqual([
      { act: 'issue_refnd', near: ['issue_refund'] },
      { act: 'Bash(git psuh:*)', near: ['git push'] },
      { act: 'deploy', near: [] },
      { act: 'wire_money', near: [] },
    ]);
  });

  it.each(['Edit(docs/**)', 'Edit', 'Read(.env)', 'get_order(7)'])('are spelled rightly in %s', (act) =>
    expect(nearMisses(act, ['git', 'get_order', 'getOrder'])).toEqual([]),
  );

  it('may have been meant for a named act, or for a tool of a server', () => {
    expect(nearMisses('comit', [])).toEqual(['commit']);
    expect(nearMisses('git push', ['git', 'git push'])).toEqual(['Bash(git push:*)']);
    expect(nearMisses('drop_table', ['mcp__db__drop_table'])).toEqual(['mcp__db__drop_table']);
    expect(nearMisses('mcp__githb__merge_*', ['mcp__github__merge_pull_request'])).toHaveLength(1);
  });
});
