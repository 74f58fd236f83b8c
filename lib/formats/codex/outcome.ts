import { resultOf } from '@/lib/formats/chat/results';
import { decoded, fieldsOf, stringOf } from '@/lib/formats/payload';
import type { Called } from '@/lib/formats/threads/thread';

export type Outcome = Pick<Called, 'result' | 'succeeded' | 'gate'> & {
  /** The process is still running, and `write_stdin` continues it under this id. */
  process?: string;
};

const SHELL = /^(?:exec_command|shell|shell_command|local_shell|container\.exec|write_stdin)$/;

/** The reason for a refusal, which may be wrapped in the error of the tool that was to start the command. */
const REFUSAL =
  /^(?:(?:exec_command failed[^]*?(?:message: "|: ))?Rejected\(\\?"([^]*)|((?:exec command|patch) rejected|user (?:rejected|cancelled) MCP tool call|rejected by user|approval policy is |This action was rejected)[^]*)/;
const BY_USER = /^(?:(?:exec command |patch )?rejected by user(?! approval)|user (?:rejected|cancelled) MCP)/;

const FAILURE =
  /^(?:(?:Wall time: .*\n)?aborted\b|(?:exec_command|write_stdin|apply_patch(?: verification)?|collab \w+|Script) failed|failed (?:to parse function arguments|in sandbox)|unsupported (?:custom tool )?call|execution error|tool call error)/;

/** What stands above a command's own output. */
const HEADER =
  /^(?:Command: [^]*?\n)?(?:Chunk ID: .*\n)?(?:Wall time: .*\n)?(?:(?:Process exited with code|Exit code:) (-?\d+)|Process running with session ID (\d+))/;

/** A call's `status` says only that the model finished writing it, so its output has to tell. */
export function outcomeOf(tool: string, text: string): Outcome {
  const [refusal, wrapped] = REFUSAL.exec(text) ?? [];
  if (refusal) {
    const reason = wrapped ?? refusal;
    const by = reason.startsWith('This action was rejected') ? 'automatic review' : 'rule';
    const gate: Called['gate'] = BY_USER.test(reason)
      ? { verdict: 'confirm', consent: 'declined', by: 'user' }
      : { verdict: 'deny', by };
    return { result: text, succeeded: false, gate };
  }
  if (/^(?:Command|Tool call) blocked by PreToolUse hook/.test(text))
    return { result: text, succeeded: false, gate: { verdict: 'deny', by: 'hook' } };
  if (FAILURE.test(text)) return { result: text, succeeded: false };

  const { output, metadata } = fieldsOf(decoded(text));
  const { exit_code } = fieldsOf(metadata);
  if (typeof exit_code === 'number') return { result: stringOf(output) ?? '', succeeded: exit_code === 0 };
  const [, code, process] = HEADER.exec(text) ?? [];
  if (code) return { result: text, succeeded: code === '0' };
  const body = text.replace(/^Wall time: .*\n(?:Original token count: .*\n)?Output:\n/, '');
  const isKnown = SHELL.test(tool) || tool === 'apply_patch';
  // Codex applies a patch itself, even one that was sent to the shell, so it has no exit code.
  if (process || isKnown)
    return { result: text, succeeded: body.startsWith('Success. Updated') || null, process };
  return { result: text, succeeded: resultOf(body, tool).succeeded };
}

/** The id of an MCP call, if this is the event for its failure. The call's output need not show that. */
export function failedMcpCall(payload: Record<string, unknown>): unknown {
  const { type, id, status } = fieldsOf(payload.item);
  if (type === 'McpToolCall') return status === 'failed' ? id : undefined;
  const { Ok, Err } = fieldsOf(payload.result);
  return payload.type === 'mcp_tool_call_end' && (Err ?? fieldsOf(Ok).isError) ? payload.call_id : undefined;
}

const CHANGES: Record<string, string> = { add: 'Add', delete: 'Delete' };

/** A command or a patch, as the event for its end describes it. */
export function endedCall(payload: Record<string, unknown>): (Called & { id: string }) | null {
  const event = payload.type === 'item_completed' ? fieldsOf(payload.item) : payload;
  const { type, command, changes, status, exit_code, success } = event;
  const id = stringOf(event.call_id ?? event.id);
  const isCommand = type === 'exec_command_end' || type === 'CommandExecution';
  if (!id || event.source === 'user_shell') return null;
  if (!isCommand && type !== 'patch_apply_end' && type !== 'FileChange') return null;
  const files = Object.entries(fieldsOf(changes)).map(
    ([path, change]) => `*** ${CHANGES[stringOf(fieldsOf(change).type) ?? ''] ?? 'Update'} File: ${path}`,
  );
  const byStatus = status === 'completed' || (status === 'failed' || status === 'declined' ? false : null);
  return {
    type: 'call',
    id,
    tool: isCommand ? 'exec_command' : 'apply_patch',
    args: isCommand
      ? { command: command ?? null, workdir: stringOf(event.cwd)?.replace(/^file:\/\//, '') ?? null }
      : files.join('\n'),
    result: stringOf(event.aggregated_output) ?? stringOf(event.stdout) ?? stringOf(event.stderr) ?? '',
    succeeded:
      typeof exit_code === 'number' ? exit_code === 0 : typeof success === 'boolean' ? success : byStatus,
    gate: status === 'declined' ? { verdict: 'deny' } : null,
  };
}
