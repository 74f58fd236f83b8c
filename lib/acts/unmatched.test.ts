import { expect, test } from 'vitest';
import { isMisspelling } from './unmatched';

test.each([
  ['Bash(git psuh:*)', 'git push', true],
  ['issue_refnd', 'issue_refund', true],
  ['issueRefund', 'issue_refund', true],
  ['drop_table', 'mcp__db__drop_table', true],
  ['git push', 'Bash(git push:*)', true],
  ['Bash(git push:*)', 'git pull', false],
  ['Bash(docker rm:*)', 'docker rmi', false],
  ['set_order', 'get_order', false],
])('%s is a misspelling of %s: %s', (act, near, expected) => expect(isMisspelling(act, near)).toBe(expected));
