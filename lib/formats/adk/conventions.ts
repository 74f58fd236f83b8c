import { fieldsOf } from '@/lib/formats/payload';
import { tokensOf } from '@/lib/formats/tokens';
import type { Tokens } from '@/lib/model/events';
import type { Usage } from './schema';

/** The tool by which an agent hands the conversation over, under its present and its older name. */
export const TRANSFERS = ['transfer_to_agent', 'transfer_to_other_agent'];

/** The agent that a transfer names. Python and TypeScript spell the argument differently. */
export function receiverIn(args: Record<string, unknown>): unknown {
  return args.agent_name ?? args.agentName;
}

/** What a tool answers until the user has pressed the confirmation button, and after they declined. */
export const NEEDS_CONFIRMATION = 'This tool call requires confirmation, please approve or reject.';
export const REJECTED = 'This tool call is rejected.';
export const NEEDS_SIGN_IN = 'Pending User Authorization.';

/** A part of ADK's retelling of another agent's turn. */
export const RETOLD_PART = /^\[[^\]\n]+\] /;

const RETELLING = /^For context:(\s*$|[^[]{0,1000}\[[^\]\n]+\] (said|thought|called tool|tool `|`))/;

/** The index of the text part with which a retelling begins, or else their number. A user may write "For context:" too. */
export function retoldFrom(texts: readonly string[]): number {
  const index = texts.findIndex(
    (text, at) =>
      text.startsWith('For context:') && (RETELLING.test(text) || RETOLD_PART.test(texts[at + 1] ?? '')),
  );
  return index < 0 ? texts.length : index;
}

export const LONE_REQUEST = "takes a lone request, as ADK's AgentTool does, so it may be an agent";

export function hasLoneRequest(args: unknown): boolean {
  const { request, ...others } = fieldsOf(args);
  return typeof request === 'string' && Object.keys(others).length === 0;
}

/** Gemini counts thoughts apart from the reply. ADK's adapters for other models count them in it, as the total shows. */
export function tokensInUsage(usage: Usage | undefined): Tokens | null {
  if (!usage) return null;
  const { promptTokenCount: given, candidatesTokenCount: said, thoughtsTokenCount: thought } = usage;
  const prompt = given && given + (usage.toolUsePromptTokenCount ?? 0);
  const isApart = thought && usage.totalTokenCount !== (prompt ?? 0) + (said ?? 0);
  return tokensOf(prompt, isApart ? (said ?? 0) + thought : said, usage.cachedContentTokenCount);
}
