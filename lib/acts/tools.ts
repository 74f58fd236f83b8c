import type { Call } from '@/lib/model/events';
import { type FileAccess, filesOf } from './files';
import { resolvePath } from './paths';
import { isDryRun, parseShell, type ShellLine } from './shell';
import {
  argumentOf,
  COMMAND_ARGUMENTS,
  EDITING_TOOLS,
  FILE_ARGUMENTS,
  firstOf,
  READING_TOOLS,
  SHELL_TOOLS,
} from '@/lib/model/tool-names';

const PATCHED_FILE = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm;

/** What a call to a shell or file tool does. */
export interface Operations extends ShellLine {
  /** The one that holds the command, the path or the patch. */
  argument: string;
  files: FileAccess[];
}

const NOTHING: Operations = { argument: '', commands: [], complete: false, files: [] };

/** Each limit, and then provenance, asks about the same call. */
const known = new WeakMap<Call, Operations>();

export function operationsOf(call: Call): Operations {
  const { tool } = call;
  if (!SHELL_TOOLS.has(tool) && !EDITING_TOOLS.has(tool) && !READING_TOOLS.has(tool)) return NOTHING;
  let operations = known.get(call);
  if (!operations) known.set(call, (operations = SHELL_TOOLS.has(tool) ? ofShell(call) : ofFileTool(call)));
  return operations;
}

function ofShell({ tool, args }: Call): Operations {
  const [argument, given] = firstOf(args, COMMAND_ARGUMENTS);
  const quote = (word: unknown): string =>
    `'${typeof word === 'string' ? word.replaceAll("'", `'\\''`) : ''}'`;
  // A list holds the words of one command, unless it is named for several.
  const line = Array.isArray(given)
    ? argument === 'commands'
      ? given.join('\n')
      : given.map(quote).join(' ')
    : given;
  // Without keys to send, it only waits for more output.
  if (typeof line !== 'string') return tool === 'write_stdin' ? { ...NOTHING, complete: true } : NOTHING;
  const { commands: parsed, complete } = parseShell(line);
  const workdir = argumentOf(args, 'workdir') ?? argumentOf(args, 'working_directory');
  const start = typeof workdir === 'string' ? workdir : '';
  const commands = start ? parsed.map((one) => ({ ...one, folder: resolvePath(start, one.folder) })) : parsed;
  // A dry run's redirections still write.
  const files = commands.flatMap((command) =>
    filesOf(isDryRun(command) ? { ...command, program: '' } : command),
  );
  const patcher = commands.find(({ program }) => program === 'apply_patch');
  const placed = (patcher ? filesInPatch(line) : []).map(({ mode, path }) => ({
    mode,
    path: patcher?.folder ? resolvePath(patcher.folder, path) : path,
  }));
  return { argument, commands, complete, files: [...files, ...placed] };
}

function ofFileTool({ tool, args }: Call): Operations {
  const mode = READING_TOOLS.has(tool) || argumentOf(args, 'command') === 'view' ? 'read' : 'write';
  const [argument, given] = firstOf(args, FILE_ARGUMENTS);
  const text = typeof given === 'string' ? given : '';
  const patched = tool.endsWith('patch') ? filesInPatch(text) : [];
  const path = text === '' || text.includes('\n') ? '*' : text;
  return { argument, commands: [], complete: true, files: patched.length > 0 ? patched : [{ mode, path }] };
}

function filesInPatch(patch: string): FileAccess[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, change, path = '']) => ({
    mode: change === 'Delete File' ? 'delete' : 'write',
    path: path.trim(),
  }));
}
