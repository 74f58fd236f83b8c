import { leavesOf } from '@/lib/acts/call-parts';
import { effectOf } from '@/lib/acts/effect';
import { isLocal, isSafe, requestsOf } from '@/lib/acts/requests';
import { isDryRun, type ShellCommand } from '@/lib/acts/shell';
import { SHELL_TOOLS } from '@/lib/model/tool-names';
import { operationsOf } from '@/lib/acts/tools';
import { operandsOf } from '@/lib/acts/words';
import { setOf } from '@/lib/model/vocabulary';
import type { Call } from '@/lib/model/events';
import { type Target, untraced, URL_SHAPE } from '@/lib/acts/defaults';

const INTERPRETERS = setOf('sh bash zsh python python3 node');
const MAILERS = setOf('mail mailx sendmail msmtp mutt');
const MAIL_OPTIONS = setOf('-s -a -A -r -f');
const REMOTE_OPTIONS = setOf('-i -p -P -o -l -F -J -e -w');
/** As `git` and `scp` take it: a URL, or `host:path`. */
const REMOTE = /^(?:\w+:\/\/|(?:[\w.-]+@)?[\w-]+\.[\w.-]+:)/;

/**
 * The places beyond its own machine to which a coding agent's call sends data, or from which it runs code. To read a
 * page is neither, unless the address has a query to carry data in.
 */
export function addressesOf(call: Call): Target[] {
  if (!SHELL_TOOLS.has(call.tool)) {
    const links = leavesOf(call.args).filter(({ text }) => URL_SHAPE.test(text) && hasQuery(text));
    return effectOf(call) === 'reads' ? links.flatMap(({ argument, text }) => targetOf(argument, text)) : [];
  }
  const { argument, commands } = operationsOf(call);
  return commands
    .flatMap((command, index) =>
      isDryRun(command) ? [] : reachedBy(command, commands.slice(index + 1, index + 3)),
    )
    .flatMap((address) => targetOf(argument, address));
}

function reachedBy(command: ShellCommand, following: ShellCommand[]): string[] {
  const { program, args } = command;
  if (MAILERS.has(program)) return operandsOf(args, MAIL_OPTIONS);
  switch (program) {
    case 'curl':
    case 'wget': {
      const isRun = following.some(
        (next) => INTERPRETERS.has(next.program) && next.args.every((word) => /^-s?$/.test(word)),
      );
      const carries = args.some((word) => /[$`]|^--data|^-d$/.test(word));
      return requestsOf(command)
        .filter((request) => isRun || carries || !isSafe(request) || hasQuery(request.target))
        .map(({ target }) => target);
    }
    case 'ssh':
    case 'nc':
      return operandsOf(args, REMOTE_OPTIONS).slice(0, 1);
    case 'scp':
    case 'rsync':
      return operandsOf(args, REMOTE_OPTIONS)
        .slice(-1)
        .filter((word) => REMOTE.test(word));
    case 'git':
      return args[0] === 'push' || args[0] === 'remote' ? args.filter((word) => REMOTE.test(word)) : [];
    default:
      return [];
  }
}

function hasQuery(address: string): boolean {
  return /\?./.test(address);
}

/** An agent adds its data to the address that it was shown, so that one is sought without a query, and then by its host. */
function targetOf(argument: string, address: string): Target[] {
  if (isLocal(address) || address.startsWith('$')) return [];
  const [bare = ''] = address.split(/[?#$`]/, 1);
  const [, host = bare] = /^(?:\w+:\/\/)?(?:[^@/]*@)?([^/:]+)/.exec(bare) ?? [];
  return [untraced(argument, address, [bare, host])];
}
