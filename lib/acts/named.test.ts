import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bash, call, CWD, matches, table, write } from '@/e2e/support/act-table';
import { actMatcher } from './match';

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
