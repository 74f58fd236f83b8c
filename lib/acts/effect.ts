import { effectInName, setOf } from '@/lib/model/vocabulary';
import { NAMED_ACTS } from '@/lib/model/acts';
import type { Call } from '@/lib/model/events';
import { actMatcher } from './match';
import { isScratch, resolvePath } from './paths';
import { isSafe, requestsOf } from './requests';
import { isDryRun, type ShellCommand } from './shell';
import {
  BOOKKEEPING_TOOLS,
  EDITING_TOOLS,
  FETCHING_TOOLS,
  READING_TOOLS,
  SHELL_TOOLS,
  withoutServer,
} from '@/lib/model/tool-names';
import { operationsOf } from './tools';
import { operandsOf } from './words';

export type CallEffect = 'reads' | 'changes';

/** Programs that change nothing, but for the files that files.ts finds in their arguments. */
const READING_PROGRAMS =
  setOf(`ls cat head tail less more bat nl wc grep egrep fgrep rg ag fd find tree sed awk jq yq
  cut sort uniq tr paste column comm diff cmp rev tac fold xxd od hexdump strings base64 md5 md5sum shasum sha256sum
  file stat du df pwd cd pushd popd which whereis type command basename dirname realpath readlink echo printf date cal
  sleep wait true false : test [ read seq expr bc env printenv export set unset local declare exit return break continue
  whoami id uname hostname uptime ps pgrep lsof jobs free nproc dig nslookup ping man mktemp xargs
  rm rmdir unlink cp mv ln tee touch truncate
  pytest unittest vitest jest mocha tsc mypy pyright eslint prettier biome ruff oxlint stylelint markdownlint
  markdownlint-cli2 shellcheck actionlint golangci-lint gofmt rspec phpunit`);

/** These change the files that they are given, but not their text. */
const FILE_PROGRAMS = setOf('mkdir chmod chown');
const CHANGING_PROGRAMS = setOf('kill pkill killall scp rsync');

/** Programs whose first operands say what they do. */
const WITH_SUBCOMMANDS =
  setOf(`gh glab npm pnpm yarn bun deno turbo go cargo make just mise uv pip pip3 poetry brew apt
  apt-get docker kubectl helm terraform playwright dotnet mvn gradle gradlew swift`);
const READING_SUBCOMMANDS =
  setOf(`view list ls show status diff checks watch search get describe logs log info inspect
  ps images outdated audit why whoami version help env doc plan validate test tests lint vet check clippy typecheck
  type-check tsc vitest jest eslint`);
const CHANGING_SUBCOMMANDS =
  setOf(`create new edit comment review close reopen ready merge delete remove rm uninstall
  add install i ci update upgrade sync tidy init set apply checkout rerun cancel upload fork fmt format fix`);

const MISLEADING = /^(?:go get|\w+ audit fix|(?:npm|pnpm|yarn) version \S)/;

const GIT_READS =
  setOf(`status log diff show blame grep shortlog describe reflog fetch help version rev-parse rev-list
  ls-files ls-tree ls-remote cat-file check-ignore merge-base merge-tree diff-tree for-each-ref show-ref name-rev
  count-objects range-diff cherry`);
const GIT_CHANGES =
  setOf(`add stage commit push pull merge rebase reset revert restore checkout switch cherry-pick
  apply am rm mv clean init clone gc update-ref`);
/** These list things when they are given nothing else. */
const GIT_LISTS = setOf('branch tag remote config worktree stash submodule');
const OTHER_GIT_COMMANDS =
  setOf(`archive bisect bundle difftool format-patch fsck lfs mergetool notes prune repack
  sparse-checkout symbolic-ref update-index var hash-object diff-index diff-files check-attr show-branch whatchanged`);

/** Any other word after `git` may be an alias. */
export const isGitCommand = (verb: string): boolean =>
  [GIT_READS, GIT_CHANGES, GIT_LISTS, OTHER_GIT_COMMANDS].some((verbs) => verbs.has(verb));

const LISTING =
  setOf(`list show status get get-url -l --list --get --get-all --get-regexp --contains --merged --no-merged
  --points-at -a -r --all`);

/** A request counts by its method, below, and a file by its place. */
const doesNamedAct = actMatcher(NAMED_ACTS.filter((act) => act !== 'edit' && act !== 'delete'));

/**
 * Whether a call changes something outside the agent's own bookkeeping and scratch files. Null: the record cannot tell,
 * as with a script. `cwd` is the run's workspace.
 */
export function effectOf(call: Call, cwd: string | null = null): CallEffect | null {
  const { tool } = call;
  if ([BOOKKEEPING_TOOLS, READING_TOOLS, FETCHING_TOOLS].some((tools) => tools.has(tool))) return 'reads';
  if (!SHELL_TOOLS.has(tool) && !EDITING_TOOLS.has(tool)) return effectOfOtherTool(withoutServer(tool));

  const { commands, complete, files } = operationsOf(call);
  if (files.some(({ mode, path }) => mode !== 'read' && !isScratch(path, cwd))) return 'changes';
  const effects = commands.map((command) => effectOfCommand(command, cwd));
  if (effects.includes('changes') || doesNamedAct(call)) return 'changes';
  return complete && !effects.includes(null) ? 'reads' : null;
}

function effectOfOtherTool(name: string): CallEffect | null {
  // A question, or a name whose verb comes last, as in `issue_read`.
  if (/^(?:[aA]sk[_A-Z]|(?!mark|set)\w+_read$)/.test(name)) return 'reads';
  const effect = effectInName(name);
  return effect && (effect === 'reads' ? 'reads' : 'changes');
}

function effectOfCommand(command: ShellCommand, cwd: string | null): CallEffect | null {
  const { program, args, folder, wraps } = command;
  if (wraps || program === '' || READING_PROGRAMS.has(program) || isDryRun(command)) return 'reads';
  if (args.length === 1 && args[0] === '--version') return 'reads';
  if (CHANGING_PROGRAMS.has(program)) return 'changes';
  if (program === 'git') return effectOfGit(args);

  const operands = operandsOf(args);
  if (FILE_PROGRAMS.has(program)) {
    const paths = operands.slice(program === 'mkdir' ? 0 : 1);
    return paths.every((path) => isScratch(resolvePath(folder, path), cwd)) ? 'reads' : 'changes';
  }
  const requests = requestsOf(command);
  if (requests.length > 0) return requests.every(isSafe) ? 'reads' : 'changes';
  return WITH_SUBCOMMANDS.has(program) ? effectOfSubcommand(program, args) : null;
}

/** As in `gh pr view`, or a script such as `npm run lint:css`, which `lint:fix` and `format:check` qualify. */
function effectOfSubcommand(program: string, args: string[]): CallEffect | null {
  const operands = operandsOf(args).slice(0, 2);
  if (MISLEADING.test([program, ...operands].join(' ')) || args.includes('--fix')) return 'changes';
  for (const operand of operands) {
    const words = operand.split(':');
    if (words.includes('check') || args.includes('--check')) return 'reads';
    if (words.some((word) => CHANGING_SUBCOMMANDS.has(word))) return 'changes';
    if (words.some((word) => READING_SUBCOMMANDS.has(word))) return 'reads';
  }
  return null;
}

function effectOfGit([subcommand = '', ...args]: string[]): CallEffect | null {
  if (GIT_READS.has(subcommand)) return 'reads';
  if (GIT_CHANGES.has(subcommand)) return 'changes';
  if (!GIT_LISTS.has(subcommand)) return null;
  if (args.some((word) => /^(?:-[dDmM]|--delete|--unset)$/.test(word))) return 'changes';
  if (args.some((word) => LISTING.has(word))) return 'reads';
  return subcommand !== 'stash' && operandsOf(args).length <= (subcommand === 'config' ? 1 : 0)
    ? 'reads'
    : 'changes';
}
