import { describe, expect, it } from 'vitest';
import { bash, call, write } from '@/e2e/support/act-table';
import { actMatcher } from './match';
import { permissionRule } from './permission-rule';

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
