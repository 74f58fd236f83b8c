import { describe, expect, it, test } from 'vitest';
import { bash, call } from '@/e2e/support/act-table';
import { isMisspelling, nearMisses, UnmatchedActFinder } from './unmatched';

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

test.each([
  ['Bash(git psuh:*)', 'git push', true],
  ['issue_refnd', 'issue_refund', true],
  ['issueRefund', 'issue_refund', true],
  ['drop_table', 'mcp__db__drop_table', true],
  ['git push', 'Bash(git push:*)', true],
  ['Bash(git push:*)', 'git pull', false],
  ['Bash(docker rm:*)', 'docker rmi', false],
  ['Bash(npm i *)', 'npm ci', false],
  ['Bash(git comit:*)', 'git commit', true],
  ['set_order', 'get_order', false],
])('%s is a misspelling of %s: %s', (act, near, expected) => expect(isMisspelling(act, near)).toBe(expected));
