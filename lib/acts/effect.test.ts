import { describe, expect, it } from 'vitest';
import { type Call } from '@/lib/model/events';
import { bash, call, CWD, write } from '@/e2e/support/act-table';
import { effectOf } from './effect';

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
