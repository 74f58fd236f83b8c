import { resolvePath } from './paths';
import type { ShellCommand } from './shell';
import { hasLetter, operandsOf, valuesOf } from './words';
import { setOf } from '@/lib/model/vocabulary';
import { foldersSearched } from './wrappers';

export interface FileAccess {
  mode: 'read' | 'write' | 'delete';
  /** A relative path starts at the workspace. It ends in `*` where the call does not say which files. */
  path: string;
}

const REMOVERS = setOf('rm rmdir unlink trash shred rimraf');
const READERS = setOf('cat head tail less more bat nl wc diff source .');
const SEARCHERS = setOf('grep egrep rg sed awk jq');
const SCRIPT_OPTIONS = setOf('-e -f --expression --file -pe -ne');
const COUNT_OPTIONS = setOf('-n -c -A -B -C -m -s -r');
/** Formatters write unless they are told not to, and linters only when they are told to. */
const FORMATTERS = ['black', 'isort', 'rustfmt', 'ruff format', 'cargo fmt', 'go fmt', 'terraform fmt'];
const LINTERS = setOf(
  'prettier eslint biome ruff stylelint markdownlint markdownlint-cli2 gofmt goimports oxlint',
);
const CURL_OUTPUT = setOf('-o --output');
const WGET_OUTPUT = setOf('-O --output-document');

/** The files that a command is known to read, write or delete. A script may touch others. */
export function filesOf(command: ShellCommand): FileAccess[] {
  const { read = [], write = [], delete: removed = [] } = byProgram(command);
  const access = (mode: FileAccess['mode'], paths: string[]): FileAccess[] =>
    paths.map((path) => ({ mode, path: resolvePath(command.folder, path) }));
  return [
    ...access('read', [...read, ...command.inputs]),
    // Standard output, a device and a process substitution stand where a file would.
    ...access(
      'write',
      [...write, ...command.outputs].filter((path) => !/^(?:(?:-|nul|\$null)$|\/dev\/|>\()/.test(path)),
    ),
    ...access('delete', removed),
  ];
}

type Files = Partial<Record<FileAccess['mode'], string[]>>;

function byProgram({ program, args }: ShellCommand): Files {
  const operands = operandsOf(args);
  if (REMOVERS.has(program)) return { delete: orUnnamed(operands) };
  if (editsInPlace(program, args)) return { write: orUnnamed(afterScript(args.filter(Boolean))) };
  if (SEARCHERS.has(program)) return { read: afterScript(args) };
  if (READERS.has(program)) return { read: operands };
  if (reformats(program, args)) return { write: orUnnamed(operands.filter((word) => /[./]/.test(word))) };
  switch (program) {
    case 'tee':
    case 'touch':
    case 'mv':
      return { write: operands };
    case 'truncate':
      return { write: operandsOf(args, COUNT_OPTIONS) };
    case 'cp':
    case 'ln':
      return { read: operands.slice(0, -1), write: operands.slice(-1) };
    case 'patch':
      return { write: ['*'] };
    case 'curl':
      return { write: valuesOf(args, CURL_OUTPUT) };
    case 'wget':
      return { write: valuesOf(args, WGET_OUTPUT) };
    case 'find':
      return args.includes('-delete') ? { delete: foldersSearched(args).map((folder) => `${folder}/*`) } : {};
    case 'git':
      return byGit(args);
    default:
      return {};
  }
}

function byGit([subcommand, ...args]: string[]): Files {
  switch (subcommand) {
    case 'rm':
      return args.includes('--cached') ? {} : { delete: orUnnamed(operandsOf(args)) };
    case 'clean':
      return { delete: orUnnamed(operandsOf(args)) };
    case 'mv':
      return { write: operandsOf(args) };
    case 'restore':
      return args.includes('--staged') && !args.includes('--worktree') ? {} : { write: operandsOf(args) };
    case 'checkout':
      return args.includes('--') ? { write: args.slice(args.indexOf('--') + 1) } : {};
    case 'apply':
      return args.some((word) => /^--(?:check|stat|cached)$/.test(word)) ? {} : { write: ['*'] };
    default:
      return {};
  }
}

function reformats(program: string, args: string[]): boolean {
  if (LINTERS.has(program) && args.some((word) => /^(?:--write|--fix|-w)$/.test(word))) return true;
  const writes = FORMATTERS.includes(program) || FORMATTERS.includes(`${program} ${args[0]}`);
  return writes && !args.includes('--check') && !args.includes('--diff');
}

function editsInPlace(program: string, args: string[]): boolean {
  if (program === 'perl') return args.some((word) => /^-[0\dalnpw]*i/.test(word));
  return (
    /^(?:g?sed|yq)$/.test(program) &&
    (hasLetter(args, 'i') || args.some((word) => word.startsWith('--in-place')))
  );
}

/** The first operand of `sed` or `grep` is its script, unless an option gave that. */
function afterScript(args: string[]): string[] {
  return operandsOf(args, SCRIPT_OPTIONS).slice(args.some((word) => SCRIPT_OPTIONS.has(word)) ? 0 : 1);
}

function orUnnamed(paths: string[]): string[] {
  return paths.length > 0 ? paths : ['*'];
}
