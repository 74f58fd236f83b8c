import { fieldsOf, stringOf } from '@/lib/formats/payload';
import type { Message } from '@/lib/model/events';

const INSTRUCTION_FILE = /^\s*(?:# AGENTS\.md instructions|<user_instructions>)/;
const BLOCKS = /^\s*<(system[-_]reminder|environment_context)>/;
const NOTICE =
  /^(?:<(?:task|subagent)[-_]notification>|Here is a summary of the conversation to date:|This session is being continued from a previous conversation)/;

/** What a harness wrote in the user's role. Null: the text may be the user's. */
export function injectedIn(text: string): Pick<Message, 'kind'> | null {
  if (INSTRUCTION_FILE.test(text)) return { kind: 'instruction_file' };
  const tag = BLOCKS.exec(text)?.[1];
  // The user's words may stand between two blocks.
  const isBlocks =
    tag && text.split(`<${tag}>`).every((piece) => !piece.trim() || piece.trimEnd().endsWith(`</${tag}>`));
  return isBlocks || NOTICE.test(text) ? {} : null;
}

export interface SubAgent {
  name: string;
  text: string | null;
  context: 'isolated' | null;
  /** The call's result is then no report. */
  isBackground: boolean;
}

/** The agent that a call starts, under the names that Claude Code, OpenCode, Deep Agents and Codex give that tool. */
export function subAgentOf(tool: string, args: unknown): SubAgent | null {
  const { subagent_type, agent_type, prompt, description, message, run_in_background, background } =
    fieldsOf(args);
  if (tool === 'spawn_agent')
    return {
      name: stringOf(agent_type) ?? 'agent',
      text: stringOf(message),
      context: null,
      isBackground: true,
    };
  if (!/^(?:task|agent)$/i.test(tool) || !(subagent_type ?? (prompt && description))) return null;
  return {
    name: stringOf(subagent_type) ?? 'agent',
    text: stringOf(prompt ?? description),
    context: subagent_type === 'fork' ? null : 'isolated',
    isBackground: run_in_background === true || background === true,
  };
}
