import type { RunEventInput } from '@/lib/model/events';
import type { Content, Log, ToolCall, ToolResult } from './schema';

export const AGENT = 'agent';

type CallEvent = Extract<RunEventInput, { type: 'call' }>;

interface OpenCall {
  id: string | null;
  event: CallEvent;
}

export function textOf(content: Content): string | null {
  if (!Array.isArray(content)) return content;
  // Redacted thinking is ciphertext.
  return content
    .flatMap((block) => (block.type === 'redacted_thinking' ? [] : (block.content ?? [])))
    .join('\n');
}

function callEvent(call: ToolCall | null): CallEvent {
  return { type: 'call', agent: AGENT, tool: call?.function ?? 'unknown tool', args: call?.args };
}

/** Removes and returns the call that a result answers: by id where both have one, and otherwise by order. */
function takeAnswered(
  open: OpenCall[],
  { tool_call_id, tool_call: echo }: ToolResult,
): CallEvent | undefined {
  const answered = tool_call_id || echo?.id;
  const at = open.findIndex(({ id, event }) =>
    id && answered ? id === answered : !echo || echo.function === event.tool,
  );
  return at < 0 ? undefined : open.splice(at, 1)[0]?.event;
}

export function eventsOf({ messages }: Log): RunEventInput[] {
  const events: RunEventInput[] = [];
  let open: OpenCall[] = [];
  for (const message of messages ?? []) {
    const text = textOf(message.content);
    if (message.role === 'tool') {
      const outcome = { result: message.error || text, succeeded: !message.error };
      const call = takeAnswered(open, message);
      if (call) Object.assign(call, outcome);
      else events.push({ ...callEvent(message.tool_call), ...outcome });
      continue;
    }
    const role = message.role === 'assistant' ? 'agent' : message.role;
    if (text) events.push({ type: 'message', role, agent: AGENT, text });
    if (role !== 'agent') continue;
    // Only the latest turn's calls are ever run, so an earlier one without a result stays without.
    open = (message.tool_calls ?? []).map((call) => ({ id: call.id, event: callEvent(call) }));
    for (const { event } of open) events.push(event);
  }
  return events;
}
