import { expect, test } from 'vitest';
import { call, runOf } from '@/e2e/fixtures/runs';
import { describeCalls } from './describe-calls';

const described = (...calls: [string, unknown][]) =>
  describeCalls(runOf(calls.map(([tool, args]) => call('lead', tool, { args }))).events);
const shell = (command: string): [string, unknown] => ['Bash', { command }];

test('a fold names each command of a chain, and nothing that is only quoted', () => {
  const commit = 'cd app && git add . && git commit -m "Sort && rm nothing\n\nMore." && git push';
  expect(described(shell('git status'), shell('git diff | head'), shell(commit))).toBe(
    '3 shell calls (git status, git diff, git add, git commit, git push…)',
  );
});

test('it names patterns and every patched file, and trails off only where there is more', () => {
  const input = '*** Begin Patch\n*** Update File: src/a.ts\n*** Add File: src/b.ts\n*** End Patch';
  expect(
    described(
      ['Glob', { pattern: '**/*.css' }],
      ['Read', { file_path: 'src/a.ts' }],
      ['apply_patch', { input }],
    ),
  ).toBe('3 calls: 2 reads (**/*.css, a.ts), 1 edit (a.ts, b.ts)');
  expect(described(['Read', { file_path: 'a.ts' }], ['Read', null])).toBe('2 reads (a.ts…)');
  expect(described(['notify', {}], ['notify', {}])).toBe('2 notify calls');
});

test.each([
  ["sed -n '1,240p' internal/sync/plan.go", 'sed plan.go'],
  ["nl -ba src/a.ts | sed -n '10,20p'", 'nl a.ts'],
  ['cat docs/guide.md 2>/dev/null | head -200', 'cat guide.md'],
  ['tail -n 20 log.txt', 'tail log.txt'],
  ['cat > src/a.ts <<EOF', 'cat'],
  ['cat a.ts > b.ts', 'cat'],
  ["sed -i 's/a/b/' src/a.ts", 'sed'],
  ['gh pr merge 12 --squash', 'gh pr merge'],
  ['gh api repos/a/b', 'gh api'],
])('a fold calls %j %j', (command, name) => {
  expect(described(shell(command))).toBe(`1 shell call (${name}…)`);
});
