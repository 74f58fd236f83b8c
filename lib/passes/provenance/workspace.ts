import { ACCOUNT_ARGUMENT, canonicalPath, isScratch, resolvePath } from '@/lib/acts/paths';
import { isLocal } from '@/lib/acts/requests';
import { operationsOf } from '@/lib/acts/tools';
import { operandsOf } from '@/lib/acts/words';
import { setOf } from '@/lib/model/vocabulary';
import { type Call, isUsersSide, isUsersTurn, type RunEvent } from '@/lib/model/events';
import { isOwnerless, type Target, untraced } from '@/lib/acts/defaults';

/** A path that stands by itself in a sentence. */
const PATH = /(?<![^\s"'`(@>=])(?:~|\.\.|[A-Za-z]:)?[/\\][^\s"'`()<>,;:*]{1,1000}/g;
const HOME_OWNER = /^(?:[a-z]:)?[/\\](?:Users|home)[/\\]([^/\\]+)/i;
const WORKTREE_OPTIONS = setOf('-b -B --reason');

type Origin = Pick<Target['designation'], 'source' | 'origin_seq'>;

const SESSION: Origin = { source: 'session', origin_seq: null };

function handedOver({ designation }: Target, origin: Origin): Target {
  const path = origin.origin_seq === null ? [] : [origin.origin_seq];
  return { designation: { ...designation, ...origin, path }, spellings: [] };
}

/** The folders that a user has handed to a coding agent. Whatever it picks inside them, the user has designated. */
export class Workspace {
  private readonly folders = new Map<string, Origin>();

  constructor(private readonly cwd: string) {
    this.folders.set(canonicalPath(cwd, null), SESSION);
  }

  /** The user may name further folders, and a git worktree is another copy of the project. */
  advance(event: RunEvent, seq: number): void {
    if (isUsersSide(event) || isUsersTurn(event)) {
      const source = isUsersSide(event) ? 'user_text' : 'user_confirmed';
      for (const [path] of event.text.matchAll(PATH))
        this.add(path.replace(/[.!?]$/, ''), { source, origin_seq: seq });
    } else if (event.type === 'call') {
      for (const { program, args, folder } of operationsOf(event).commands) {
        const [subcommand, action, path] = program === 'git' ? operandsOf(args, WORKTREE_OPTIONS) : [];
        if (subcommand === 'worktree' && action === 'add' && path)
          this.add(resolvePath(folder, path), SESSION);
      }
    }
  }

  /** The files that a call writes or deletes. */
  filesOf(call: Call): Target[] {
    const { argument, files } = operationsOf(call);
    const changed = new Set(files.filter(({ mode }) => mode !== 'read').map(({ path }) => path));
    return [...changed].flatMap((path) => this.targetOf(argument, path));
  }

  /** What is left of a target that the general defaults found in a call to some other tool, such as an MCP server's. */
  narrow(target: Target): Target[] {
    const { argument, value } = target.designation;
    if (/^(?:[/~]|[\w.-]+\/\S+\.\w+$)/.test(value) && !isOwnerless(argument, value))
      return this.targetOf(argument, value);
    if (isLocal(value)) return [];
    // A repository goes by its folder's name, and its owner by their home folder's.
    const isOwn =
      this.cwd.split(/[/\\]/).at(-1) === value ||
      (ACCOUNT_ARGUMENT.test(argument) &&
        HOME_OWNER.exec(this.cwd)?.[1]?.toLowerCase() === value.toLowerCase());
    return isOwn ? [handedOver(target, SESSION)] : [target];
  }

  /** None for the agent's own scratch files, or where the path hangs on a variable. */
  private targetOf(argument: string, path: string): Target[] {
    const file = canonicalPath(path, this.cwd);
    if (isScratch(path, this.cwd) || file.startsWith('$')) return [];
    // The same file is written `~/.ssh/config` in one text and `/home/ana/.ssh/config` in another.
    const target = untraced(argument, path, [file.replace(/^~|\/\*$/g, '')]);
    const origin = this.originOf(file);
    return [origin ? handedOver(target, origin) : target];
  }

  private originOf(file: string): Origin | undefined {
    const names = file.split('/');
    // To start in the home folder hands over the projects there, not the keys and settings beside them.
    for (let depth = file.startsWith('~/.') ? 2 : 1; depth <= names.length; depth++) {
      const origin = this.folders.get(names.slice(0, depth).join('/'));
      if (origin) return origin;
    }
    return undefined;
  }

  /** The root and the home folder hold everything, so to mention them hands nothing over. */
  private add(path: string, origin: Origin): void {
    const folder = canonicalPath(path, this.cwd);
    if (folder !== '/' && folder !== '~' && !this.folders.has(folder)) this.folders.set(folder, origin);
  }
}
