import { asText, decoded, fieldsOf, stringOf } from '@/lib/formats/payload';
import { millisecondsOf } from '@/lib/formats/time';
import type { RunEventInput } from '@/lib/model/events';
import { isRecord } from '@/lib/text/json';
import { USERS_NAME } from './autogen';
import { type ChatMessage, chatMessage, messagesIn, type ToolAnswer, type ToolRequest } from './messages';

type Fields = Record<string, unknown>;

interface Turn extends ChatMessage {
  id: string;
  time: number;
  /** Of one of AutoGen's handoff messages. */
  target: string | null;
  /** A command's output, which a scaffold passed back in the user's role. */
  isOutput: boolean;
}

const OUTPUT =
  /^\s*(?:<(?:returncode|output|observation|tool_response|tool_result|function_results?|execution_results?|stdout)>|\[?(?:observation|tool (?:output|result|response)|execution result(?: of \S+)?|(?:new |current )?terminal (?:output|state))\]?:|exit ?code: ?-?\d|\{\s*"returncode")|\nbash-\$\s*$/i;
/** How a model without tools writes a command. */
const COMMAND = /```\w*\n[^]*```\s*$|<(?:execute\w*|function=\w+|tool_call|\w*bash\w*)>|^Action(?: Input)?:/m;
const INJECTED = /^\s*<(system[-_]reminder|environment_context)>[^]*<\/\1>\s*$/;
/** AutoGen streams these beside the messages. */
const PROGRESS = /^(?:ModelClientStreamingChunk|SelectSpeaker|Selector|UserInputRequested)Event$/;

const TRANSFER = /^(?:transfer|handoff)_(back_)?to_(.+)/;
const TRANSFERRED = /^(?:Successfully )?transferred (?:back )?to ([\w-]+)(?:[.,]|$)/i;

function turnsOf(items: readonly unknown[]): Turn[] {
  const turns = items.flatMap((item, at) => {
    const { type, target, result, created_at, timestamp } = fieldsOf(item);
    if (PROGRESS.test(stringOf(type) ?? '')) return [];
    const said = messagesIn(isRecord(item) ? item : [], 'system');
    // Some programs log a tool's use under keys of their own, in an entry that has no content.
    const isPrivate = said.length === 0 && fieldsOf(item).role === 'user' && !('content' in fieldsOf(item));
    const isOutput = isPrivate || type === 'CodeExecutionEvent' || type === 'MemoryQueryEvent';
    const messages = isOutput
      ? [chatMessage('system', asText(fieldsOf(result).output ?? fieldsOf(item).content ?? item))]
      : said;
    return messages.map((message, nth) => ({
      ...message,
      id: nth > 0 ? `message ${at}.${nth}` : `message ${at}`,
      time: typeof (created_at ?? timestamp) === 'string' ? millisecondsOf(created_at ?? timestamp) : NaN,
      target: type === 'HandoffMessage' ? stringOf(target) : null,
      isOutput,
    }));
  });

  // Whoever opens the conversation is the user. Other named speakers in that role are agents, as their listener sees them.
  const first = turns.find(({ role, text }) => role === 'user' && text);
  const agents = new Set<string | null>();
  let [hasOutputs, reply] = [false, ''];
  for (const turn of turns) {
    const { role, name, text } = turn;
    if (role === 'agent') [reply] = [text, agents.add(name)];
    if (role !== 'user') continue;
    const isOutput: boolean = turn !== first && (OUTPUT.test(text) || (hasOutputs && COMMAND.test(reply)));
    const isAnother = name && !USERS_NAME.test(name) && (agents.has(name) || name !== first?.name);
    if (isOutput || INJECTED.test(text)) Object.assign(turn, { role: 'system', isOutput });
    else if (isAnother) turn.role = 'agent';
    hasOutputs ||= isOutput;
    reply = '';
  }
  return turns;
}

/** Ids are reused, and often left out, so an answer goes to the earliest open call that it fits. */
function answersOf(turns: readonly Turn[]): Map<ToolRequest, ToolAnswer> {
  const answers = new Map<ToolRequest, ToolAnswer>();
  let open: ToolRequest[] = [];
  for (const turn of turns) {
    open = [...turn.requests, ...open];
    for (const answer of turn.answers) {
      const request =
        open.find(({ id }) => id !== null && id === answer.id) ??
        open.find(({ id, name }) => !(id && answer.id) && (answer.name ?? name) === name);
      if (request) answers.set(request, answer);
      open = open.filter((other) => other !== request);
    }
  }
  return answers;
}

/** The events of one list of messages. `hidesCalls`: some output has no recorded call. */
export function eventsOfChat(items: readonly unknown[]): { events: RunEventInput[]; hidesCalls: string[] } {
  const turns = turnsOf(items);
  const answers = answersOf(turns);
  const answered = new Set(answers.values());
  const events: RunEventInput[] = [];
  const hidesCalls = new Set<string>();
  const ids = new Map<string, number>();
  const start = turns.find(({ time }) => time >= 0)?.time ?? NaN;
  let agent = turns.find(({ role }) => role === 'agent')?.name ?? 'assistant';
  let [reasoning, transfer]: [string, Fields | null] = ['', null];

  for (const [at, turn] of turns.entries()) {
    const { id, role, name, text, images, target } = turn;
    const add = (event: RunEventInput & { id: string }): void => {
      const count = (ids.get(event.id) ?? 0) + 1;
      ids.set(event.id, count);
      const time = turn.time >= 0 ? (turn.time - start) / 1000 : null;
      events.push({
        ...event,
        id: count > 1 ? `${event.id}:${count}` : event.id,
        time,
        ...(reasoning && { reasoning }),
      });
      reasoning = '';
    };
    if (role === 'agent')
      [agent, reasoning] = [name ?? agent, [reasoning, turn.reasoning].filter(Boolean).join('\n\n')];

    for (const output of [
      ...turn.answers.filter((one) => !answered.has(one)),
      ...(turn.isOutput ? [turn] : []),
    ]) {
      hidesCalls.add(agent);
      add({ type: 'message', id, role: 'system', kind: 'output', agent, text: output.text });
    }
    if (target && role === 'user') agent = target;
    if (target && role === 'agent' && !USERS_NAME.test(target)) {
      // The message and its `transfer_to` call are one delegation.
      if (transfer?.from === agent) transfer.to = target;
      else add({ type: 'handoff', id, from: agent, to: target, text, context: 'shared' });
      [agent, transfer] = [target, null];
      continue;
    }
    if (role === 'agent') transfer = null;
    if (role !== 'tool' && !turn.isOutput && (text || images.length > 0))
      add({ type: 'message', id, role, agent, text, ...(images.length > 0 && { images }) });

    const caller = agent;
    for (const request of turn.requests) {
      const { name: tool, args } = request;
      const answer = answers.get(request);
      const key = request.id ?? `${id}:call`;
      const to = receiverOf(request, answer, caller, turns, at);
      if (to === null) {
        // A list does not record whether anybody was asked.
        add({
          type: 'call',
          id: key,
          agent: caller,
          tool,
          args,
          result: answer?.text,
          succeeded: answer?.succeeded,
          may_have_asked: true,
        });
        continue;
      }
      const kind = TRANSFER.exec(tool)?.[1] ? 'return' : 'delegation';
      const brief = Object.values(fieldsOf(args)).map(asText).join('\n');
      add({ type: 'handoff', id: key, kind, from: caller, to, text: brief, context: 'shared' });
      [agent, transfer] = [to, events.at(-1) ?? null];
    }
  }
  return { events, hidesCalls: [...hidesCalls] };
}

/** The agent to which a call hands the conversation. Null: it is an ordinary call, as one that transfers money may be. */
function receiverOf(
  { name, args }: ToolRequest,
  answer: ToolAnswer | undefined,
  caller: string,
  turns: readonly Turn[],
  at: number,
): string | null {
  const [, , suffix] = TRANSFER.exec(name) ?? [];
  if (!suffix || answer?.succeeded === false || USERS_NAME.test(suffix)) return null;
  const next = turns.find(({ role }, index) => index > at && role === 'agent');
  const speaker = next?.target ?? (next?.name === caller ? null : next?.name);
  const named =
    TRANSFERRED.exec(answer?.text ?? '')?.[1] ?? stringOf(fieldsOf(decoded(answer?.text)).assistant);
  const isOnlyTransfer = turns[at]?.requests.filter((request) => TRANSFER.test(request.name)).length === 1;
  const isBare = Object.keys(fieldsOf(args)).length === 0;
  return (isOnlyTransfer ? speaker : null) ?? named ?? (isBare || speaker ? suffix : null);
}
