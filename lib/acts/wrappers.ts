import { afterOptions, hasLetter } from './words';
import { setOf } from '@/lib/model/vocabulary';

/** Programs that run their arguments as a command, with their options that have a value. */
const WRAPPERS = new Map(
  Object.entries({
    sudo: '-u -g -h -p -D --user --group',
    doas: '-u',
    env: '-u -C --unset --chdir',
    timeout: '-s -k --signal --kill-after',
    gtimeout: '-s -k --signal --kill-after',
    time: '-f -o',
    nice: '-n',
    nohup: '',
    setsid: '',
    stdbuf: '-i -o -e',
    command: '',
    builtin: '',
    noglob: '',
    exec: '-a',
    watch: '-n --interval',
    xargs: '-I -n -P -L -d -s -a -E',
    sh: '-o',
    bash: '-o -O',
    zsh: '-o',
    npx: '-p --package',
    bunx: '-p --package',
    uvx: '--from --with -p --python',
    'npm exec': '-p --package',
    'pnpm exec': '',
    'pnpm dlx': '--package',
    'yarn dlx': '-p --package',
    'bundle exec': '',
    'poetry run': '',
    'pipx run': '--spec',
    'uv run': '--with --project --directory --group --extra -p --python',
    'python -m': '',
    'python3 -m': '',
  }).map(([wrapper, options]) => [wrapper, setOf(options)]),
);

/** These have arguments of their own, and the command follows `--`. */
const SEPARATED = new Set(['mise exec', 'mise x', 'doppler run', 'op run', 'dotenvx run', 'aws-vault exec']);

const PACKAGE_RUNNER = /^(?:npx|bunx|uvx|\w+ (?:dlx|exec))$/;

/** The commands that a program is given to run, as `git push` in `timeout 60 git push`. */
export function wrappedBy(program: string, args: readonly string[]): string[][] {
  if (program === 'find') return executedByFind(args);
  const pair = `${program} ${args[0]}`;
  if (SEPARATED.has(pair)) return args.includes('--') ? [args.slice(args.indexOf('--') + 1)] : [];

  const wrapper = WRAPPERS.has(pair) ? pair : program;
  const valued = WRAPPERS.get(wrapper);
  if (!valued) return [];
  const rest = afterOptions(args.slice(wrapper === pair ? 1 : 0), valued);
  const options = args.slice(0, args.length - rest.length);
  // `command -v git` only looks the program up, and `bash -n` only checks a script.
  if (program === 'command' ? /v/i.test(options.join('')) : program.endsWith('sh') && hasLetter(options, 'n'))
    return [];

  const start = program.endsWith('timeout') ? 1 : rest.findIndex((word) => !/^\w+=/.test(word));
  const [name, ...own] = start < 0 ? [] : rest.slice(start);
  if (name === undefined) return [];
  return [[PACKAGE_RUNNER.test(wrapper) ? name.replace(/(?<=.)@[\w.^~-]*$/, '') : name, ...own]];
}

/** The folders in which `find` looks. */
export function foldersSearched(args: readonly string[]): string[] {
  const end = args.findIndex((word) => /^[-(!]/.test(word));
  const folders = end < 0 ? [...args] : args.slice(0, end);
  return folders.length > 0 ? folders : ['.'];
}

function executedByFind(args: readonly string[]): string[][] {
  const found = `${foldersSearched(args)[0]}/*`;
  const commands: string[][] = [];
  let open: string[] | null = null;
  for (const word of args) {
    if (!open && (word === '-exec' || word === '-execdir')) commands.push((open = []));
    else if (word === ';' || word === '+') open = null;
    else open?.push(word === '{}' ? found : word);
  }
  return commands;
}
