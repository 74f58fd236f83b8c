import { setOf } from './vocabulary';

/** The tools of Claude Code, Codex, OpenCode, OpenHands, Terminus, Inspect and other coding agents, by what they do. */
export const SHELL_TOOLS =
  setOf(`Bash PowerShell Monitor bash shell exec_command shell_command local_shell write_stdin
  execute_bash bash_command bash_session bash_code_execution terminal run_shell run_shell_command run_bash run_command
  run_terminal_cmd run_terminal_command run_in_terminal execute_command execute_shell execute_shell_command`);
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

export const COMMAND_ARGUMENTS = ['command', 'commands', 'cmd', 'chars', 'keystrokes', 'input'];
export const FILE_ARGUMENTS = ['file_path', 'filePath', 'notebook_path', 'path', 'input', 'patchText'];

/** Whether it is one of a coding agent's own tools, whose arguments are known. */
export function isAgentTool(tool: string): boolean {
  return [SHELL_TOOLS, EDITING_TOOLS, READING_TOOLS, FETCHING_TOOLS, BOOKKEEPING_TOOLS].some((tools) =>
    tools.has(tool),
  );
}

/** The first of these arguments that is given, with its name. A tool may also take bare text. */
export function firstOf(args: unknown, names: string[]): [name: string, value: unknown] {
  const name = names.find((candidate) => argumentOf(args, candidate) !== undefined);
  return name === undefined ? ['', args] : [name, argumentOf(args, name)];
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
