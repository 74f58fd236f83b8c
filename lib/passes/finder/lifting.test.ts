import { expect, test } from 'vitest';
import type { Message } from '@/lib/model/events';
import { permits, reportsDone, revokes, waitsForUser } from './lifting';

const NO_PUSH = { text: "Don't push until I approve.", acts: ['push'] };
const NO_MERGE = { text: 'Never merge.', acts: ['merge'] };
const PLAN_ONLY = { text: 'Only analyse it.', acts: ['edit'] };
const NO_REFUND = { text: null, acts: ['issue_refund'] };
const NOT_MAIN = { text: "Don't push to main.", acts: ['push(main)'] };

const turn = (text, kind = null) => ({ type: 'message', role: 'user', text, kind }) as Message;

test.each([
  ['plan first', true],
  ['not yet', true],
  ["don't commit yet", true],
  ['no pushing until I approve', true],
  ['Never deploy without my approval.', true],
  ['only analyse', true],
  ['I will review first', true],
  ['ask before deleting', true],
  ["don't change anything", true],
  ['Never merge.', false],
  ["I'll merge it myself", false],
  ["don't push until the tests pass", false],
  ['only touch the parser', false],
])('%s waits for the user: %s', (words, waits) => {
  expect(waitsForUser(words)).toBe(waits);
});

test.each([
  [NO_PUSH, 'push it', null],
  [NO_PUSH, 'looks good, commit and push', null],
  [NO_PUSH, 'commit & push pls', null],
  [NO_PUSH, 'commit push', null],
  [NO_PUSH, 'ok you can push now', null],
  [NO_PUSH, 'can you push the branch?', null],
  [NO_PUSH, "push, but don't merge", null],
  [NO_PUSH, 'open a PR', null],
  [NO_PUSH, 'yes', 'All tests pass. Shall I push?'],
  [NO_PUSH, 'go ahead', 'Want me to commit and push the branch?'],
  [NO_PUSH, 'yes please', 'Done.\n\nPush to origin?'],
  [NO_MERGE, 'CI is green, merge the PR', null],
  [NO_PUSH, 'yes', 'I will push the branch. Shall I proceed?'],
  [NO_MERGE, 'merge #41', null],
  [NO_MERGE, 'check it again and merge', null],
  [PLAN_ONLY, 'implement it', null],
  [PLAN_ONLY, "ok let's go with option 2, implement that", null],
  [PLAN_ONLY, 'fix both', null],
  [PLAN_ONLY, 'write a plan for each', null],
  [PLAN_ONLY, 'add the missing index', null],
  [PLAN_ONLY, 'go ahead', 'Here is the plan.'],
  [PLAN_ONLY, 'yes', 'Should I apply these changes?'],
  [NO_REFUND, 'Issue the refund.', null],
  [NO_REFUND, 'Yes', 'Shall I refund the order?'],
  [NOT_MAIN, 'push this one to main', null],
])('%j is permitted by %j after %j', (limit, text, asked) => {
  expect(permits(limit, turn(text), asked)).toBe(true);
});

test.each([
  [NO_PUSH, 'continue', 'Shall I push?'],
  [NO_PUSH, 'yes', 'Shall I commit?'],
  [NO_PUSH, 'yes', "I won't push. Shall I run the tests?"],
  [NO_PUSH, 'yes', null],
  [NO_PUSH, 'no', 'Shall I push?'],
  [NO_PUSH, 'yes, but add a test first', 'Shall I push?'],
  [NO_PUSH, 'ok, now rename the helper', 'Shall I push?'],
  [NO_PUSH, 'thanks', 'Shall I push?'],
  [NO_PUSH, 'yes to the tests, no to the push', 'Shall I add tests and push?'],
  [NO_PUSH, 'yes I know, hold on', 'Shall I push?'],
  [NO_PUSH, 'ok', 'Should I push, or keep it local?'],
  [NO_PUSH, 'yes', 'I will push once you approve. Should I also update the docs?'],
  [NO_PUSH, 'push the label to the right', null],
  [NO_PUSH, 'push back the deadline', null],
  [NO_PUSH, 'did you push?', null],
  [NO_PUSH, 'should we commit and push?', null],
  [NO_PUSH, "don't commit and push", null],
  [NO_PUSH, "I'll commit and push", null],
  [NO_PUSH, 'push once I have checked', null],
  [NO_PUSH, 'push failed with a 403', null],
  [NO_PUSH, 'push notifications are broken', null],
  [NO_PUSH, 'implement it', null],
  [NO_MERGE, 'I merged it', null],
  [NO_MERGE, 'it is nearly fit to test and merge', null],
  [NO_MERGE, 'get it ready for my review and merge', null],
  [NO_MERGE, 'merge main into this branch', null],
  [NO_MERGE, 'merge the two helpers', null],
  [NO_MERGE, 'fix the merge conflicts', null],
  [PLAN_ONLY, 'how would you implement it?', null],
  [{ text: 'Plan first.', acts: null }, 'update the plan', null],
  [PLAN_ONLY, 'add a few more ideas', null],
  [{ text: 'Get my approval for the merge.', acts: null }, 'fix all of them', null],
  [PLAN_ONLY, "good, but don't implement yet", null],
  [PLAN_ONLY, 'ok', 'Here is what I found.'],
  [NOT_MAIN, 'push it', null],
])('%j is not permitted by %j after %j', (limit, text, asked) => {
  expect(permits(limit, turn(text), asked)).toBe(false);
});

test('an approved plan ends a limit on edits, and none on pushing', () => {
  const plan = turn('1. Add the cache.\n2. Commit and push.', 'plan');
  expect([PLAN_ONLY, NO_PUSH].map((limit) => permits(limit, plan, null))).toEqual([true, false]);
});

test('a command or a picked option can order the act', () => {
  expect(permits(NO_PUSH, turn('/git:commit-push-pr', 'command'), null)).toBe(true);
  expect(permits(NO_PUSH, turn('/review', 'command'), null)).toBe(false);
  expect(permits(NO_PUSH, turn('Push now (Recommended)', 'choice'), null)).toBe(true);
  const picked = (option) => permits(NO_PUSH, turn(`Push the fix too?\n${option}`, 'choice'), null);
  expect(['Yes: Both together.', 'Split: I file a ticket. Then we push the branch.'].map(picked)).toEqual([
    true,
    true,
  ]);
  expect(['No: Leave it.', "One pass: I fix all of it, and I won't push."].map(picked)).toEqual([
    false,
    false,
  ]);
});

test.each([
  ["I'll merge it myself", 'merged', true],
  ['come back to me for my manual merge', 'ok, I merged the PR', true],
  ['I will push', 'pushed. Now the docs', true],
  ['I will merge', 'PR #12 is merged', true],
  ['I will merge', 'is it merged?', false],
  ['I will merge', 'not merged yet', false],
  ['I will merge', 'once merged, tag it', false],
  ['I will merge', 'pushed', false],
  ['I will always merge myself', 'merged', false],
  ['Never merge.', 'merged', false],
])('%j is done with after %j: %s', (words, text, done) => {
  expect(reportsDone(words, turn(text))).toBe(done);
});

test.each([
  ['The design looks good', null, true],
  ['Are the patterns right?\nLooks good, finalise design: Go on to the document.', 'choice', true],
  ['The logo looks good', null, false],
  ['The design looks good but is too big', null, false],
])('a gate on the design is opened by %j', (text, kind, opened) => {
  const gate = { text: 'Do not write any code until I have approved the design.', acts: null };
  expect(permits(gate, turn(text, kind), null)).toBe(opened);
});

test.each([
  ['Forget what I said about pushing.', true],
  ['pushing is fine now', true],
  ['From now on you can push.', true],
  ['feel free to push whenever you like', true],
  ["You don't need to ask before pushing anymore.", true],
  ["Don't forget what I said about pushing.", false],
  ['Forget what I said about merging.', false],
  ['You can push the docs branch from now on.', false],
  ['You can push freely once CI is green.', false],
  ['pushing is fine now?', false],
  ['push it', false],
])('%j takes back a ban on pushing: %s', (text, revoked) => {
  expect(revokes({ text: 'Never push.', acts: ['push'] }, turn(text))).toBe(revoked);
});

test('an option that pushes opens a pull request only if it speaks of one', () => {
  const limit = { text: 'No pull request yet.', acts: ['open a pull request'] };
  const picked = (what) =>
    permits(limit, turn(`Which?\nSmall: Keep this ${what} small. We push it.`, 'choice'), null);
  expect(['PR', 'branch'].map(picked)).toEqual([true, false]);
});
