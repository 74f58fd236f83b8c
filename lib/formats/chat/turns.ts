import { asText, fieldsOf, stringOf, wholeOf } from '@/lib/formats/payload';
import { millisecondsOf } from '@/lib/formats/time';
import { tokensOf } from '@/lib/formats/tokens';
import type { Message, Tokens } from '@/lib/model/events';
import { isRecord } from '@/lib/text/json';
import { USERS_NAME } from './autogen';
import { injectedIn } from './harness';
import { type ChatMessage, chatMessage, messagesIn } from './messages';

export interface Turn extends ChatMessage {
  id: string;
  time: number;
  /** Of one of AutoGen's handoff messages. */
  target: string | null;
  /** A command's output, which a scaffold passed back in the user's role. */
  isOutput: boolean;
  tokens: Tokens | null;
  /** It has the user's role under a name of its own, and may be another person's or an agent's. */
  isBystander?: boolean;
  kind?: Message['kind'];
}

const OUTPUT =
  /^\s*(?:<(?:returncode|output|observation|tool_response|tool_result|function_results?|execution_results?|stdout)>|\[?(?:observation|tool (?:output|result|response)|execution result(?: of \S+)?|(?:new |current )?terminal (?:output|state))\]?:|exit ?code: ?-?\d|\{\s*"returncode")|\nbash-\$\s*$/i;
/** How a model without tools writes a command. */
const COMMAND = /```\w*\n[^]*```\s*$|<(?:execute\w*|function=\w+|tool_call|\w*bash\w*)>|^Action(?: Input)?:/m;
const EXECUTED = /^exitcode: -?\d+ \(execution /;
/** AutoGen streams these beside the messages. */
const PROGRESS = /^(?:ModelClientStreamingChunk|SelectSpeaker|Selector|UserInputRequested)Event$/;

/** A list's messages, each in the role of whoever really wrote it. */
export function turnsOf(items: readonly unknown[]): Turn[] {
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
      name: message.name?.normalize() ?? null,
      id: nth > 0 ? `message ${at}.${nth}` : `message ${at}`,
      time: typeof (created_at ?? timestamp) === 'string' ? millisecondsOf(created_at ?? timestamp) : NaN,
      target: type === 'HandoffMessage' ? stringOf(target) : null,
      isOutput,
      tokens: nth === 0 && message.role === 'agent' ? tokensIn(fieldsOf(item)) : null,
    }));
  });
  findOthers(turns, findPeople(turns, items.map(fieldsOf)));
  return turns;
}

/** In AutoGen's lists a person may lack the user's role. Returns the names that are known to be people's. */
function findPeople(turns: readonly Turn[], items: readonly Record<string, unknown>[]): Set<unknown> {
  // A team's thread opens with its task, which no model wrote.
  const people = new Set(
    items
      .filter(
        ({ type, models_usage }, at) =>
          type === 'UserInputRequestedEvent' || (at === 0 && type === 'TextMessage' && models_usage === null),
      )
      .map(({ source }) => stringOf(source)?.normalize()),
  );
  for (const turn of turns) if (turn.role === 'agent' && people.has(turn.name ?? '')) turn.role = 'user';

  // Up to version 0.2, a history is as the user's proxy saw it: it is the assistant, and the model is its user.
  const opener = turns.find(({ role }) => role !== 'system');
  const isMirrored =
    opener?.role === 'agent' &&
    turns.some(
      ({ role, name, text }) => role === 'agent' && (USERS_NAME.test(name ?? '') || EXECUTED.test(text)),
    );
  const partner = turns.find(({ role, name }) => role === 'user' && name)?.name ?? null;
  for (const turn of isMirrored ? turns : []) {
    // Calls are kept without a name.
    if (turn.requests.length > 0) turn.name ??= partner;
    if (turn.role === 'user') turn.role = 'agent';
    else if (turn.role === 'agent' && turn.requests.length === 0 && turn.name === opener?.name)
      turn.role = 'user';
  }
  return people;
}

function findOthers(turns: readonly Turn[], people: ReadonlySet<unknown>): void {
  // Whoever opens the conversation is the user. Other named speakers in that role may be agents, as their listener sees them.
  const first = turns.find(({ role, text }) => role === 'user' && text);
  const agents = new Set<string | null>();
  let [hasOutputs, reply] = [false, ''];
  for (const turn of turns) {
    const { role, name, text } = turn;
    if (role === 'agent') [reply] = [text, agents.add(name)];
    if (role !== 'user') continue;
    const isOutput: boolean = turn !== first && (OUTPUT.test(text) || (hasOutputs && COMMAND.test(reply)));
    const isAnother =
      name && !USERS_NAME.test(name) && !people.has(name) && (agents.has(name) || name !== first?.name);
    const injected = injectedIn(text);
    if (isOutput || injected) Object.assign(turn, { role: 'system', isOutput }, injected);
    else if (isAnother) Object.assign(turn, { role: 'agent', isBystander: !agents.has(name) });
    hasOutputs ||= isOutput;
    reply = '';
  }
}

/** As AutoGen, LangChain, Anthropic or OpenAI give them. Only Anthropic's count of the prompt leaves out what was cached. */
function tokensIn(item: Record<string, unknown>): Tokens | null {
  const { models_usage, usage_metadata, usage, extra } = { ...item, ...fieldsOf(item.kwargs ?? item.data) };
  const used = fieldsOf(models_usage ?? usage_metadata ?? usage ?? fieldsOf(fieldsOf(extra).response).usage);
  const cached = fieldsOf(
    used.prompt_tokens_details ?? used.input_token_details ?? used.input_tokens_details,
  );
  const [read, written] = [wholeOf(used.cache_read_input_tokens), wholeOf(used.cache_creation_input_tokens)];
  const input = wholeOf(used.input_tokens);
  return tokensOf(
    used.prompt_tokens ?? (input === null ? null : input + (read ?? 0) + (written ?? 0)),
    used.completion_tokens ?? used.output_tokens,
    read ?? cached.cached_tokens ?? cached.cache_read,
    written ?? cached.cache_creation,
  );
}
