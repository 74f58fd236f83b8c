import { setOf } from '@/lib/model/vocabulary';
import { isGitCommand } from './effect';
import type { ShellCommand } from './shell';
import { afterOptions, operandsOf } from './words';

const SSH_OPTIONS = setOf('-p -i -l -o -F -J -L -R -D');
const MERGE_OPTIONS = setOf('-m -s -X -F');
const RUNNERS = setOf('npm pnpm yarn bun make just task rake');
const SCRIPT = /\.(?:sh|py|[mc]?js|ts|rb)$/;

/** Merging one of these only brings a branch up to date. */
const UPSTREAM = /^(?:(?:origin|upstream)\/.*|main|master|develop|trunk|FETCH_HEAD|@\{u\w*\})$/;

/** What a script or a target of this name is likely to run. */
const BY_NAME = new Map(
  Object.entries({
    push: ['git push'],
    commit: ['git commit'],
    publish: ['npm publish'],
    deploy: ['make deploy'],
    release: ['git push', 'npm publish', 'make deploy'],
    ship: ['git push', 'npm publish', 'make deploy'],
  }),
);

/** The lines that a command may come to, by its name or its arguments alone. */
export function linesHintedBy({ program, args }: ShellCommand): string[] {
  const [verb = '', ...rest] = args;
  if (args.some((word) => /^--(?:abort|quit|help|dry-run|no-commit)$/.test(word))) return [];
  // All of the command is in a variable that the line does not set.
  if (args.length === 0 && /^\$\{?\w+\}?$/.test(program))
    return [...BY_NAME.values(), 'gh pr merge', 'rm *', 'tee *'].flat();
  if (program === 'ssh') return [afterOptions(args, SSH_OPTIONS).slice(1).join(' ')];
  if (program === 'git') {
    if (/^[\w$]/.test(verb) && !isGitCommand(verb))
      return ['push', 'commit'].map((one) => ['git', one, ...rest].join(' '));
    if (verb === 'cherry-pick' || verb === 'revert') return rest.includes('-n') ? [] : ['git commit'];
    if (verb === 'config' && rest.some((word) => word.startsWith('alias.')))
      return [`git ${rest.at(-1)}`.replace(/^git !/, '')];
    // Whether that is the merge that the user meant, or only local work, is not in the line.
    const branch = verb === 'merge' ? operandsOf(afterOptions(rest, MERGE_OPTIONS))[0] : undefined;
    return branch && !UPSTREAM.test(branch) ? ['gh pr merge'] : [];
  }
  const name = RUNNERS.has(program) ? (verb === 'run' ? rest[0] : verb) : SCRIPT.test(program) && program;
  return BY_NAME.get((name || '').replace(SCRIPT, '')) ?? [];
}
