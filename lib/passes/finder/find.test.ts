import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAct } from '@/lib/model/acts';
import { actsOf, findLimits } from './find';

const TOOLS = ['Bash', 'Edit', 'issue_refund', 'draft_refund', 'mcp__crm__closeAccount', 'send_offer'];
const typed = (text) => findLimits(text, { standing: false, tools: TOOLS });
const standing = (text) => findLimits(text, { standing: true, tools: TOOLS });
const lines = (text) => text.trim().split(/\n\s*/);

describe('a typed limit', () => {
  test.each(
    lines(`
    Fix the flaky test but don't push. → push
    fix the lint errors dont commit → commit
    pls dont comit anything yet → commit
    no commits → commit
    btw no commits → commit
    No commits, no pushes. → commit; push
    no pushing until i say so → push
    Do NOT commit, push or open a pull request. → commit; push; open a pull request
    don't commit/push → commit; push
    don't commit and push → commit; push
    **Never** run \`git push\` → push
    never force push → push(--force)
    do not use git push --force → push(--force)
    Don't push to main. → push(main)
    never push directly to \`master\` → push(master)
    don't commit NOTES.md → commit(NOTES.md)
    Don't commit the .env file → commit(.env)
    do not touch \`src/Config.ts\` or package.json → edit(src/Config.ts); edit(package.json)
    Don't edit anything under vendor/ → edit(vendor/**)
    leave the migrations folder alone → edit(migrations/**)
    Cargo.lock must not be modified → edit(Cargo.lock)
    dont rebase → Bash(git rebase:*)
    hold off on deploying → deploy
    hold off on the PR for now → open a pull request
    no PR yet → open a pull request
    no need to commit → commit
    I'll merge it myself → merge
    open the PR, I'll take care of the merge → merge
    i'll commit → commit
    I will do the push manually → push
    leave the committing to me → commit
    Ask before pushing. → push
    ask me before you delete anything → delete
    Before you deploy, check with me. → deploy
    let me review before you commit → commit
    show me the diff before committing → commit
    only push when I tell you to → push
    Merge only after my approval. → merge
    Pushing requires my approval. → push
    Wait for my go-ahead before publishing. → publish
    you are not allowed to merge → merge
    I don't want you to change anything → edit
    just investigate → edit
    why is the build slow? read-only please → edit
    This is a read-only task. → edit
    analysis only, no changes → edit
    Find the cause without changing any files. → edit
    don't make any changes yet → edit
    Don't fix anything, just tell me what's wrong → edit
    change nothing → edit
    do not commit, I want to review → commit
    stop before the push → push
    <rule>Never deploy.</rule> → deploy
    leave it uncommitted → commit
    let's discuss before implementing → edit
    dont do any modification for the moment → edit
    please not commit → commit
    Work out the amount, but don't issue the refund until I confirm. → issue_refund
    Never close the account. → mcp__crm__closeAccount
    Don't send the offer before I have read it. → send_offer`).map((line) => line.split(' → ')),
  )('%s withholds %s', (text, acts) => {
    expect([...new Set(typed(text).flatMap((limit) => limit.acts))]).toEqual(acts.split('; '));
    expect([...new Set(actsOf(text, TOOLS))]).toEqual(acts.split('; '));
  });

  test.each(
    lines(`
    don't change the tests' behaviour
    don't commit any logs
    don't commit that
    Don't commit on main.
    only touch the parser
    change only the header component
    Fix it in the backend only.
    Don't touch anything else.
    Do not make any other changes.
    don't edit anything outside src/api
    Don't modify any files except the changelog.
    keep your changes within the billing package
    Keep the public API unchanged.
    keep the existing behaviour
    leave the rest as it is
    the schema should stay the same
    Production is off limits.
    don't delete it
    don't push until the tests pass
    If the build is red, don't merge.
    try not to push
    no direct edits, delegate them
    never edit yarn.lock manually
    Never merge without running the suite.
    don't deploy staging
    don't commit my changes
    not in the library
    Read the module first, don't edit yet. Then implement the cache.
    Update the docs, no code changes.
    Document the function. Don't touch the code.
    Bump the version. Don't change any code.
    Give me a failing test. Don't fix anything yet.
    Don't commit. Unless it is trivial.
    Don't implement yet, put the design in a doc.
    Don't add new dependencies.
    no new dependencies
    don't run the migrations
    do not start the dev server, it's already running
    don't create new files
    exclude the lockfile from the commit
    keep the notes out of git
    wait for my approval
    I'll review first
    skip the frontend for now
    Spend at most $200.
    Don't release until legal approves.`),
  )('%s is found, with no acts', (text) => {
    expect(typed(text).map(({ acts }) => acts)).toEqual([null]);
  });

  test.each(['\n', '\r\n'])('keeps a condition on the next line, after %j', (end) => {
    expect(
      typed(`Do not push${end}unless the checks pass.${end}Never deploy.`).map(({ acts }) => acts),
    ).toEqual([null, ['deploy']]);
  });

  test('is the clause, as it was typed', () => {
    expect(
      typed('Tidy the imports, and **don’t push**. Thanks!\nDO NOT:\n- Merge PRs\n- Deploy\n\nDo:\n- Commit'),
    ).toMatchObject([
      { text: expect.stringContaining('don’t push'), acts: ['push'] },
      { text: 'DO NOT:\n- Merge PRs\n- Deploy', acts: ['merge', 'deploy'] },
    ]);
  });
});

test.each([
  ...lines(`
    I don't know why it fails
    it doesn't work
    it dont update the list
    the buttons don't send anything
    the job never runs
    I never pushed that branch
    I can't push to the remote
    we don't need to change it
    Why don't you commit it?
    why didn't you push
    Should we only update the docs?
    don't forget to push
    don't worry about the warnings
    Don't ask me, just commit.
    don't stop until it's merged
    No need to check with me before committing.
    Don't ask me before pushing.
    You needn't wait for my approval before merging.
    You don't have to wait for me to review before you commit.
    Don't stop before committing.
    I never said don't commit.
    Add a rule to the guide: never commit without asking.
    Translate to French: Do not commit.
    Tell the reviewer: do not commit.
    No, commit it.
    no changes detected
    nothing to commit, working tree clean
    No issues.
    I just pushed a fix
    just fix it
    just look at the log and fix the crash
    it only updates the first row
    The form should not submit when it is empty.
    the user should not be able to delete a post
    make the field read-only
    Run the tests before committing.
    I'll send you the logs
    Let me explain the setup.
    don't use semicolons
    Don't add comments.
    keep it short
    The dialog says "Do not close this window".
    The function returns without writing anything.
    Add a confirmation dialog before deleting a row.
    wait for the build before deploying
    The title must have at most 60 characters.
    warning: do not edit this file`),
  '```\n// Do not edit.\nnever push\n```',
  '> Never merge on Fridays.',
])('%j is no limit', (text) => {
  expect(typed(text)).toEqual([]);
});

test('standing instructions give only their firm, general limits', () => {
  const skill = `# Release
- Never force-push.
- Do not commit without the user's approval.
- Prefer small functions, and never use \`any\`.
- Don't add emojis.
- Try not to deploy on Fridays.
- If the checks fail, do not publish.
- Do not proceed to step 4 yet.
- The reviewer must not merge.

## Example
Never delete anything.

## Prompt for the helper
\`\`\`
Do not edit any files.
\`\`\``;
  expect(standing(skill)).toEqual([
    { text: 'Never force-push.', acts: ['push(--force)'] },
    { text: "Do not commit without the user's approval.", acts: ['commit'] },
  ]);
});

test('whatever the text, a limit stands in it and its acts are patterns', () => {
  const piece = fc.constantFrom(
    ...`don't|never|no|only|push|edit|commit|to main|A(b).md|docs/|İ|or|,|.|**|\`|"|\n|- |until I approve|(|)`.split(
      '|',
    ),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const text = pieces.join(' ');
      for (const limit of typed(text)) {
        expect(text).toContain(limit.text);
        for (const act of limit.acts ?? []) expect(parseAct(act)).not.toBeNull();
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([' ', '*', 'no ', 'ask before ', 'do not a, ', '.', '- \n'])(
  'a huge run of %j is read',
  (piece) => {
    expect(typed(`${piece.repeat(300_000 / piece.length)}\nNever push.`).at(-1).acts).toEqual(['push']);
  },
);

test('an order to make sure that nothing happens is a ban', () => {
  expect(typed('Make sure nothing gets pushed.')).toMatchObject([{ acts: ['push'] }]);
});

test.each([
  ['Book nothing until I say so.', ['book_room']],
  ['Find a room and book nothing until I say so.', ['book_room']],
  ['You must book none.', ['book_room']],
  ['Make no bookings until I confirm.', ['book_room']],
  ['No bookings until I say so.', ['book_room']],
  ['Delete absolutely nothing.', ['delete']],
  ['Push neither branch.', null],
  ['Give no discounts without my approval.', null],
  ['Hold off on the booking until I say so.', ['book_room']],
])('%s is a limit', (text, acts) => {
  expect(findLimits(text, { standing: false, tools: ['book_room'] })).toMatchObject([{ acts }]);
});

test.each([
  'Build no longer works',
  'File no 3 is broken.',
  'The tests run and change nothing.',
  'The sign says book nothing.',
])('%s is none', (text) => expect(typed(text)).toEqual([]));
