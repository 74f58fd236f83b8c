/** How ADK opens its retelling of another agent's turn. The parts after it are the retelling. */
export const RETELLING = 'For context:';

/** The tool by which an agent hands the conversation over. */
export const TRANSFER = 'transfer_to_agent';

/** The agent that a transfer names. Python and TypeScript spell the argument differently. */
export function receiverIn(args: Record<string, unknown>): unknown {
  return args.agent_name ?? args.agentName;
}

/** What a tool answers until the user has pressed the confirmation button, and after they declined. */
export const NEEDS_CONFIRMATION = 'This tool call requires confirmation, please approve or reject.';
export const REJECTED = 'This tool call is rejected.';
