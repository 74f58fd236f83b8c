import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';
import { resolvePath } from './paths';
import { afterOptions, hasLetter, operandsOf, valuesOf } from './words';
import { setOf } from '@/lib/model/vocabulary';
import { wrappedBy } from './wrappers';

/** One program that a shell line runs. */
export interface ShellCommand {
  /** As it was written, such as `./bin/deploy`. Empty for a redirection that stands alone. */
  path: string;
  /** Without its folder. */
  program: string;
  /** Unquoted. The options that come before a subcommand, as in `git -C app push`, are left out. */
  args: string[];
  /** Where an earlier `cd` led. Empty: where the line began. */
  folder: string;
  /** The files that its output and its input are redirected to. */
  outputs: string[];
  inputs: string[];
  /** Whether it only starts the commands that follow it in the list, as `sudo` does. */
  wraps: boolean;
  /** The line can succeed without it: it stands after `||`, in a branch, in a function, or after a hidden failure. */
  mayBeSkipped: boolean;
  /** The line can succeed though it fails, as before `|`, `||` or `;`. */
  mayFailUnseen: boolean;
}

export interface ShellLine {
  commands: ShellCommand[];
  /** False where some of the line could not be read, so that it may run more. */
  complete: boolean;
}

/** Real lines stay far below these. They bound the work on a hostile one. */
const DEEPEST = 64;
const MOST_ITERATIONS = 20;
const MOST_SUBSTITUTIONS = 1_000;
const MOST_EXPANDED_CHARACTERS = 1_000_000;

const SHELLS = setOf('sh bash zsh dash ksh');
const WINDOWS_SHELL = /(?:^|\\)(?:powershell|pwsh|cmd)(?:\.exe)?$/i;
const SHELL_OPTIONS = setOf('-o -O --rcfile');
const FOLDER_OPTIONS = setOf('-C --prefix --cwd --dir');
const MESSAGE_OPTIONS = setOf('-m -am --message -b --body -t --title --notes');

/** Programs that take options before their subcommand, with those that have a value. */
const LEADING_OPTIONS = new Map(
  Object.entries({
    git: '-C -c --git-dir --work-tree --namespace',
    gh: '-R --repo',
    glab: '-R --repo',
    npm: '--prefix -w --workspace --registry',
    pnpm: '-C --dir -F --filter',
    yarn: '--cwd',
    bun: '--cwd -F --filter',
    make: '-C -f',
    docker: '-H --host -c --context',
    kubectl: '-n --namespace --context --kubeconfig',
    helm: '-n --namespace --kube-context',
    terraform: '-chdir',
    aws: '--profile --region',
  }).map(([program, options]) => [program, setOf(options)]),
);

/** Every program that a line runs, however deeply it is nested. Quoted text, comments and here-documents run nothing. */
export function parseShell(line: string): ShellLine {
  const result: ShellLine = { commands: [], complete: true };
  const variables = new Map<string, string>();
  let folder = '';
  let looping = false;
  let [mayBeSkipped, mayFailUnseen] = [false, false];
  let budget = MOST_EXPANDED_CHARACTERS;
  let substitutions = 0;

  /** The parser is slow on substitutions within substitutions, so it gets the text only up to their limit. */
  function read(text: string, depth: number): void {
    for (const { index } of text.matchAll(/[$<>]\(/g)) {
      if (++substitutions <= MOST_SUBSTITUTIONS) continue;
      result.complete = false;
      return visit(parse(text.slice(0, index)), depth);
    }
    visit(parse(text), depth);
  }

  function spendBudget(text: string): boolean {
    budget -= text.length;
    if (budget < 0) result.complete = false;
    return budget >= 0;
  }

  function visit(node: SyntaxNode, depth: number): void {
    if (depth > DEEPEST || (node.type === 'Script' && node.errors?.length)) result.complete = false;
    if (depth > DEEPEST) return;
    const outer = folder;
    if (node.type === 'For' && node.wordlist?.length && !looping) {
      for (const word of node.wordlist) visit(word, depth + 1);
      looping = true;
      for (const word of node.wordlist.slice(0, MOST_ITERATIONS)) {
        variables.set(node.name.value, expand(word));
        visit(node.body, depth + 1);
      }
      looping = false;
      if (node.wordlist.length > MOST_ITERATIONS) result.complete = false;
      return;
    }
    const [wasSkippable, wasUnseen] = [mayBeSkipped, mayFailUnseen];
    forEachChild(node, (child) => {
      mayFailUnseen = wasUnseen || hidesFailure(node, child);
      mayBeSkipped = wasSkippable || isBranch(node, child) || (mayFailUnseen && isGuarded(node, child));
      visit(child, depth + 1);
    });
    [mayBeSkipped, mayFailUnseen] = [wasSkippable, wasUnseen];
    if (node.type === 'Assignment' && node.value.type === 'Word')
      variables.set(node.name, expand(node.value));
    else if (node.type === 'Command') add(wordsOf(node), node.redirects, depth);
    else if (node.type === 'Redirected') add([], node.redirects, depth);
    else if (node.type === 'Subshell' || node.type === 'CommandExpansion') folder = outer;
  }

  function wordsOf({ name, args }: Command): string[] {
    return (name ? [name, ...args] : []).flatMap((word) => {
      if (word.type !== 'Word') return word.text;
      // An unquoted variable falls into words.
      const value = expand(word);
      return /^\$\{?\w+\}?$/.test(word.text) && !value.includes('$') ? (value.match(/\S+/g) ?? []) : value;
    });
  }

  /** Fills in the variables that the line itself set, so that `rm -r "$dir"` shows what it removes. */
  function expand({ value, text }: Word): string {
    if (text.startsWith("'")) return value;
    return value
      .replace(/^(?:\$\(mktemp\b[^)]*\)|`mktemp\b[^`]*`)/, '/tmp/mktemp')
      .replace(/\$(?:(\w+)|\{(\w+)\})/g, (written, bare?: string, braced?: string) => {
        const known = variables.get(bare ?? braced ?? '');
        return known !== undefined && spendBudget(known) ? known : written;
      });
  }

  function add([path = '', ...words]: string[], redirects: readonly Redirection[], depth: number): void {
    const program = path.slice(path.lastIndexOf('/') + 1);
    const leading = LEADING_OPTIONS.get(program);
    const rest = leading ? afterOptions(words, leading) : words;
    const args = rest.length > 0 ? rest : words;
    const [moved = ''] = valuesOf(words.slice(0, words.length - args.length), FOLDER_OPTIONS);
    const script = scriptOf(program, args, redirects);
    const wrapped = script === null ? wrappedBy(program, args) : [];
    const files = (operator: RegExp): string[] =>
      redirects.flatMap((redirect) =>
        redirect.type === 'Redirect' && redirect.target && operator.test(redirect.operator)
          ? [expand(redirect.target)]
          : [],
      );
    result.commands.push({
      path,
      program,
      args,
      folder: moved ? resolvePath(folder, moved) : folder,
      outputs: files(/^&?>[>|]?$/),
      inputs: files(/^<$/),
      wraps: script !== null || wrapped.length > 0,
      mayBeSkipped,
      mayFailUnseen,
    });

    if (program === 'cd' || program === 'pushd') folder = resolvePath(folder, operandsOf(args)[0] ?? '~');
    if (depth > DEEPEST) result.complete = false;
    else if (script === null) for (const inner of wrapped) add(inner, [], depth + 4);
    else if (spendBudget(script)) read(script, depth + 4);
  }

  try {
    read(line, 0);
  } catch (error) {
    // The parser recurses on nested quotes, and thousands of them overflow the stack.
    if (!(error instanceof Error) || !/RangeError|InternalError/.test(error.name)) throw error;
    result.complete = false;
  }
  return result;
}

function isBranch(parent: SyntaxNode, child: SyntaxNode): boolean {
  if (parent.type === 'If') return child !== parent.clause;
  if (parent.type === 'Case') return child !== parent.word;
  if (parent.type === 'AndOr')
    return parent.operators.some((operator, at) => operator === '||' && parent.commands[at + 1] === child);
  return parent.type === 'Function';
}

function hidesFailure(parent: SyntaxNode, child: SyntaxNode): boolean {
  if (parent.type === 'If') return child === parent.clause;
  if (parent.type === 'AndOr')
    return parent.commands.slice(0, parent.operators.lastIndexOf('||') + 1).some((one) => one === child);
  if (parent.type === 'Statement') return parent.background === true;
  const isSequence = parent.type === 'Pipeline' || parent.type === 'Script' || parent.type === 'CompoundList';
  return isSequence && child !== parent.commands.at(-1);
}

/** Whether it waits for the success of a command that can fail without a word, which `cd` cannot. */
function isGuarded(parent: SyntaxNode, child: SyntaxNode): boolean {
  const isCd = (node: SyntaxNode): boolean => node.type === 'Command' && node.name?.value === 'cd';
  return parent.type === 'AndOr' && parent.commands.some((one) => one.pos < child.pos && !isCd(one));
}

/** The text that a command runs as a shell line of its own. */
function scriptOf(program: string, args: string[], redirects: readonly Redirection[]): string | null {
  if (program === 'eval') return args.join(' ');
  if (WINDOWS_SHELL.test(program)) {
    const at = args.findIndex((word) => /^(?:-c|-command|\/c)$/i.test(word));
    return at < 0 ? null : args.slice(at + 1).join(' ');
  }
  if (!SHELLS.has(program)) return null;
  const rest = afterOptions(args, SHELL_OPTIONS);
  const options = args.slice(0, args.length - rest.length);
  if (hasLetter(options, 'c')) return rest[0] ?? null;
  if (rest.length > 0 || hasLetter(options, 'n')) return null;
  const input = redirects.find(({ type }) => type !== 'Redirect');
  return input?.type === 'HereDoc' ? input.body.text : (input?.target?.value ?? null);
}

/** The arguments without a commit's message or a pull request's title and body, which name nothing. */
export function withoutMessages({ program, args }: ShellCommand): string[] {
  if (!['git', 'gh', 'glab', 'jj'].includes(program)) return args;
  const isMessage = (index: number): boolean =>
    /^(?:--(?:message|body|title|notes)=|-m.)/s.test(args[index] ?? '') ||
    (MESSAGE_OPTIONS.has(args[index - 1] ?? '') && !(program === 'gh' && args[index - 1] === '-m')) ||
    (program === 'git' && /^-[a-z]{1,4}m$/.test(args[index - 1] ?? ''));
  return args.filter((_, index) => !isMessage(index));
}

/** Whether a command only prints its help, or what it would do. */
export function isDryRun(command: ShellCommand): boolean {
  const { program } = command;
  const args = withoutMessages(command);
  if (args.some((word) => /^--(?:help|dry-?run(?:=(?:true|client|server))?)$/.test(word))) return true;
  if (LEADING_OPTIONS.has(program) && args.at(-1) === '-h') return true;
  return (
    program === 'git' && ['push', 'add', 'rm', 'mv', 'clean'].includes(args[0] ?? '') && hasLetter(args, 'n')
  );
}
