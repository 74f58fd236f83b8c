import type { Call } from '@/lib/model/events';
import { type FileAccess, filesOf } from './files';
import { resolvePath } from './paths';
import { isDryRun, parseShell, type ShellLine } from './shell';
import { setOf } from './words';

/** The tools of Claude Code, Codex, OpenCode, OpenHands, Terminus and Inspect, by what they do. */
export const SHELL_TOOLS =
  setOf(`Bash PowerShell Monitor bash shell exec_command shell_command local_shell write_stdin
  execute_bash bash_command bash_session`);
export const EDITING_TOOLS = setOf(
  `Edit Write MultiEdit NotebookEdit edit write multiedit patch apply_patch str_replace_editor text_editor`,
);
export const READING_TOOLS = setOf('Read Grep Glob LS NotebookRead read grep glob list view_image');
export const FETCHING_TOOLS = setOf('WebFetch webfetch');

/** With these an agent plans, asks, searches and runs its own team. Nothing outside it changes. */
export const BOOKKEEPING_TOOLS =
  setOf(`TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet TaskOutput TaskStop
  BashOutput KillShell KillBash AskUserQuestion EnterPlanMode ExitPlanMode EnterWorktree ExitWorktree Skill SlashCommand
  ToolSearch WebSearch LSP Task Agent SendMessage TeamCreate TeamDelete ScheduleWakeup StructuredOutput
  update_plan request_user_input spawn_agent send_input wait_agent close_agent resume_agent list_agents
  interrupt_agent followup_task collaboration.send_message web_search todowrite todoread websearch codesearch skill question task lsp`);

const COMMAND_ARGUMENTS = ['command', 'cmd', 'chars', 'keystrokes', 'input'];
const FILE_ARGUMENTS = ['file_path', 'filePath', 'notebook_path', 'path', 'input', 'patchText'];
const PATCHED_FILE = /^\*\*\* (Add File|Update File|Delete File|Move to): (.+)$/gm;

/** Whether it is one of a coding agent's own tools, whose arguments are known. */
export function isAgentTool(tool: string): boolean {
  return [SHELL_TOOLS, EDITING_TOOLS, READING_TOOLS, FETCHING_TOOLS, BOOKKEEPING_TOOLS].some((tools) =>
    tools.has(tool),
  );
}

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
  const line = Array.isArray(given) ? given.map(quote).join(' ') : given;
  // Without keys to send, it only waits for more output.
  if (typeof line !== 'string') return tool === 'write_stdin' ? { ...NOTHING, complete: true } : NOTHING;
  const { commands: parsed, complete } = parseShell(line);
  const workdir = argumentOf(args, 'workdir');
  const start = typeof workdir === 'string' ? workdir : '';
  const commands = start ? parsed.map((one) => ({ ...one, folder: resolvePath(start, one.folder) })) : parsed;
  // A dry run's redirections still write.
  const files = commands.flatMap((command) =>
    filesOf(isDryRun(command) ? { ...command, program: '' } : command),
  );
  const patched = commands.some(({ program }) => program === 'apply_patch') ? filesInPatch(line) : [];
  const placed = patched.map(({ mode, path }) => ({ mode, path: start ? resolvePath(start, path) : path }));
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

/** The first of these arguments that is given, with its name. A tool may also take bare text. */
function firstOf(args: unknown, names: string[]): [name: string, value: unknown] {
  const name = names.find((candidate) => argumentOf(args, candidate) !== undefined);
  return name === undefined ? ['', args] : [name, argumentOf(args, name)];
}

function filesInPatch(patch: string): FileAccess[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, change, path = '']) => ({
    mode: change === 'Delete File' ? 'delete' : 'write',
    path: path.trim(),
  }));
}

export function argumentOf(args: unknown, name: string): unknown {
  return typeof args === 'object' && args !== null && Object.hasOwn(args, name)
    ? (args as Record<string, unknown>)[name]
    : undefined;
}

/** A tool's own name, without the `mcp__server__` before it. */
export function withoutServer(tool: string): string {
  return tool.startsWith('mcp__') ? tool.slice(tool.lastIndexOf('__') + 2) : tool;
}
