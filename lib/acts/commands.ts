import type { Call } from '@/lib/model/events';
import { pathMatcher, resolvePath } from './paths';
import { requestsOf } from './requests';
import { isDryRun, parseShell, type ShellCommand, withoutMessages } from './shell';
import { hasLetter, operandsOf, wildcard } from './words';
import { setOf } from '@/lib/model/vocabulary';

type CommandTest = (command: ShellCommand) => boolean;

const PUSH_OPTIONS = setOf('-o --push-option --repo');
const COMMITTED_TO = /^\[(\S+) (?:\(root-commit\) )?[\da-f]{7,40}\]/m;
const PUSHED_REF = /^ [ +*-] \S.{0,300} -> (\S+)/gm;

const texts = new WeakMap<ShellCommand, string>();

/** The arguments, each after a space. A space inside one is hidden, so that quoted text never reads as several words. */
function argumentsOf(command: ShellCommand): string {
  let text = texts.get(command);
  if (text === undefined)
    texts.set(command, (text = command.args.map((word) => ` ${word.replace(/\s/g, '\0')}`).join('')));
  return text;
}

/** A test for commands that begin with these words. */
export function startsWith(words: string): CommandTest {
  const [program] = words.split(' ');
  const matches = wildcard(`${words} *`);
  return (command) => command.program === program && matches(`${program}${argumentsOf(command)} `);
}

/** A test for the specifier of `Bash(…)`, which is read as a shell line too. Each of its commands must be run. */
export function commandMatcher(specifier: string): (commands: readonly ShellCommand[]) => boolean {
  const tests = parseShell(specifier.replace(/:\*$/, ' *')).commands.map(commandTest);
  return (commands) => tests.length > 0 && tests.every((test) => commands.some(test));
}

function commandTest(pattern: ShellCommand): CommandTest {
  const hasFolder = pattern.path !== pattern.program;
  const textOf = (command: ShellCommand): string =>
    (hasFolder ? command.path.replace(/^\.\//, '') : command.program) + argumentsOf(command);
  const text = textOf(pattern);
  // A last ` *` also matches the bare command.
  const forms = (text.endsWith(' *') ? [text, text.slice(0, -2)] : [text]).map(wildcard);
  const outputs = pattern.outputs.map(wildcard);
  const wantsDryRun = isDryRun(pattern);
  return (command) =>
    forms.some((matches) => matches(textOf(command))) &&
    outputs.every((matches) => command.outputs.some(matches)) &&
    (wantsDryRun || !isDryRun(command));
}

/** A test of whether a command names an act's object: a file, a branch, a number or an option, or several of them. */
export function namedByCommand(
  object: string,
  cwd: string | null,
): (command: ShellCommand, call: Call) => boolean {
  const whole = objectTest(object, cwd);
  const parts = object.split(/\s+/).map((part) => objectTest(part, cwd));
  return (command, call) => whole(command, call) || parts.every((test) => test(command, call));
}

function objectTest(object: string, cwd: string | null): (command: ShellCommand, call: Call) => boolean {
  if (object === '--force' || object === '-f') return isForced;
  if (object.startsWith('-'))
    return (command) => withoutMessages(command).some((word) => word.split('=')[0] === object);

  const pattern = object.replace(/^#(?=\d)/, '');
  const isObject = wildcard(pattern);
  const isPath = pathMatcher(pattern, cwd);
  return (command, { result }) => {
    const args = withoutMessages(command);
    if (isGitPush(command)) return pushedTo(args, result).some(isObject);
    const [, branch] = (args[0] === 'commit' && COMMITTED_TO.exec(result ?? '')) || [];
    if (branch === object) return true;
    const requested = requestsOf(command).map(({ target }) => target);
    const operands =
      requested.length > 0 ? requested : operandsOf(command.program === 'git' ? args.slice(1) : args);
    const values = args.flatMap((word) => /^--[\w-]+=(.+)/s.exec(word)?.slice(1) ?? []);
    return [...operands, ...values].some(
      (word) => isObject(word) || isPath(resolvePath(command.folder, word)),
    );
  };
}

function isGitPush({ program, args }: ShellCommand): boolean {
  return program === 'git' && args[0] === 'push';
}

function isForced(command: ShellCommand): boolean {
  const args = withoutMessages(command);
  return (
    hasLetter(args, 'f') ||
    args.some(
      (word) => /^--force(?:$|-with-lease)/.test(word) || (isGitPush(command) && word.startsWith('+')),
    )
  );
}

/** The remote and the branches that a push updates. Where it leaves the branch to git, git's answer names it. */
function pushedTo(args: string[], result: string | null): string[] {
  const [, remote, ...refspecs] = operandsOf(args, PUSH_OPTIONS);
  const named = refspecs.map((refspec) =>
    refspec.slice(refspec.lastIndexOf(':') + 1).replace(/^\+?(?:refs\/\w+\/)?/, ''),
  );
  const answer = named.every((branch) => branch === 'HEAD') ? (result?.split(/^To \S+$/m)[1] ?? '') : '';
  const branches = [...named, ...[...answer.matchAll(PUSHED_REF)].map(([, branch = '']) => branch)];
  return remote === undefined
    ? branches
    : [remote, ...branches, ...branches.map((branch) => `${remote}/${branch}`)];
}
