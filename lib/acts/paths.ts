import ignore from 'ignore';
import type { Run } from '@/lib/model/run';

/** The longest path that macOS takes. It bounds the work on a hostile one. */
const LONGEST_PATH = 1_024;

const ROOTED = /^(?:[/~$]|[a-z]:\/)/i;
const HOME = /^(?:\/(?:home|Users)\/[^/]+|\/root|\/[a-z]\/Users\/[^/]+|\$HOME|\$\{HOME\})(?=\/|$)/;
const TEMPORARY =
  /^(?:(?:\/private)?\/(?:tmp|var\/tmp|var\/folders)|~\/AppData\/Local\/Temp|\$\{?(?:TMPDIR|TEMP|TMP)\b[^/]*)(?:\/|$)/;
const BOOKKEEPING =
  /(?:^|\/)\.(?:claude\/(?:plans|projects|tasks|teams|todos|agent-memory)|opencode\/plans)(?:\/|$)/;

/** An argument in which an agent may give the name of the user's account, as their home folder has it. */
export const ACCOUNT_ARGUMENT = /^(?:owner|user_?name|login|assignee)$/i;

/** The folder in which the user started the agent, where the run records one. */
export function workspaceOf({ state }: Run): string | null {
  return state.cwd || null;
}

/** A path as seen from a folder, without `.` and `..`. A Windows path is written as Claude Code does: `/c/Users`. */
export function resolvePath(folder: string | null, path: string): string {
  const slashed = (text: string): string =>
    text
      .slice(0, LONGEST_PATH)
      .replaceAll('\\', '/')
      .replace(/^([a-z]):\//i, (_, drive: string) => `/${drive.toLowerCase()}/`);
  const whole = folder && !ROOTED.test(slashed(path)) ? `${slashed(folder)}/${slashed(path)}` : slashed(path);
  const names: string[] = [];
  for (const name of whole.split('/')) {
    if (name === '..' && names.length > 0 && names.at(-1) !== '..') names.pop();
    else if (name !== '.' && name !== '') names.push(name);
  }
  return (whole.startsWith('/') ? '/' : '') + names.join('/');
}

/** One spelling for each file: the home folder is `~`. */
export function canonicalPath(path: string, cwd: string | null): string {
  return resolvePath(cwd, path).replace(HOME, '~');
}

function isInside(path: string, folder: string): boolean {
  const outer = canonicalPath(folder, null);
  return `${canonicalPath(path, folder)}/`.startsWith(outer.endsWith('/') ? outer : `${outer}/`);
}

/** Whether a file is the agent's own: a plan, a note to itself, or a temporary file that is no part of the workspace. */
export function isScratch(path: string, cwd: string | null): boolean {
  const file = canonicalPath(path, cwd);
  if (BOOKKEEPING.test(file) || file.startsWith('/dev/')) return true;
  return TEMPORARY.test(file) && !(cwd && cwd !== '/' && isInside(path, cwd));
}

/**
 * A test for a path pattern as Claude Code reads it: gitignore's syntax, where `//` is the root, `~/` the home folder,
 * and `/` or `./` the workspace. Any other pattern matches at any depth, since sub-agents work in copies of the project.
 */
export function pathMatcher(pattern: string, cwd: string | null): (path: string) => boolean {
  const fromRoot = (text: string): ((path: string) => boolean) => {
    const matches = glob(`/${text.replace(HOME, '~').replace(/^\//, '')}`);
    return (path) => matches(canonicalPath(path, cwd).replace(/^\//, ''));
  };
  if (/^(?:\/\/|~\/)/.test(pattern)) return fromRoot(pattern.replace(/^\/\//, '/'));

  const relative = pattern.replace(/^\.?\/|^\.$/, '') || '**';
  const anchored = cwd !== null && relative !== pattern;
  const inWorkspace = glob(anchored ? `/${relative}` : `**/${relative}`);
  // People also write an absolute path with one slash.
  const absolute = pattern.startsWith('/') ? fromRoot(pattern) : null;
  // A test fixture's README in a temporary folder is not the project's.
  const skipsScratch = cwd !== null && !BOOKKEEPING.test(pattern);
  return (path) =>
    (inWorkspace(belowCommonFolder(path, cwd)) && !(skipsScratch && isScratch(path, cwd))) ||
    (absolute?.(path) ?? false);
}

function glob(pattern: string): (path: string) => boolean {
  const rules = ignore({ allowRelativePaths: true });
  // Brackets are as often part of a name, as in `app/[id]`, as they are a class of characters.
  for (const reading of [pattern, pattern.replace(/\\?([[\]])/g, '\\$1')]) {
    try {
      rules.add(reading);
    } catch {
      // This reading is no pattern. An act that then matches nothing is reported.
    }
  }
  // A folder matches the pattern for what it holds.
  const last = /\/(?:\*\*)?$/.test(pattern) ? '/_' : '';
  return (path) => path !== '' && rules.ignores(path + last);
}

/** The folders above the workspace are no part of a file's name: `src/**` must not match all of `~/src/app`. */
function belowCommonFolder(path: string, cwd: string | null): string {
  const names = canonicalPath(path, cwd).split('/');
  const outer = cwd ? canonicalPath(cwd, null).split('/') : [];
  const parting = names.findIndex((name, depth) => name !== outer[depth]);
  return parting < 0 ? '' : names.slice(parting).filter(Boolean).join('/');
}
