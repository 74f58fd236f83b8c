import type { RecordImporter } from '@/lib/formats/by-record';
import { TOO_MANY_EVENTS } from '@/lib/formats/causes';
import { type Importer, type OpenFile, type Part, type Problem, problemAt } from '@/lib/formats/importer';
import { MAX_EVENTS } from '@/lib/formats/limits';
import { asText, type Fields, fieldsOf, stringOf } from '@/lib/formats/payload';
import { requestIn } from '@/lib/formats/threads/join';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, knownScores } from '@/lib/model/run';
import { canonicalJson } from '@/lib/text/json';
import { eventsOfChat } from './events';
import { isUniqueCallId, messagesIn } from './messages';
import { type Listed, withoutSnapshots } from './snapshots';

const FORMAT = 'chat';

interface Chat {
  id: string;
  name?: string | null;
  messages: unknown[];
  /** The fields beside the list. */
  about: Fields;
}

const LISTS = [
  'messages',
  'message_thread',
  'chat_history',
  'conversation',
  'history',
  'traj',
  'trajectory',
  'input',
];
const IDS = ['run_id', 'conversation_id', 'session_id', 'thread_id', 'chat_id'];
/** These tell trials of one prompt apart. */
const NAMES = [
  ...IDS,
  'task_id',
  'instance_id',
  'sample_id',
  'trial',
  'epoch',
  'seed',
  'condition',
  'model',
  'model_name',
];
/** A log of requests keeps each reply beside the messages that led to it. */
const REPLIES = ['response', 'completion', 'output', 'choices'];
/** What providers and proxies call one request. */
const REQUEST_ID = /^(?:chatcmpl|req|resp|msg)[-_]/;
const SCORES = ['reward', 'score', 'success', 'resolved'];

const ROLE = /^(?:system|developer|user|human|assistant|ai|model|tool|function)$/i;
const CLASS = /^(?:(?:[A-Z]\w+)(?:Message(?:Chunk|\[.*)?|Event)|\w+_call(?:_output)?|reasoning)$/;

function isMessage(item: unknown): boolean {
  const { role, type, lc, id, data, kwargs, ...others } = fieldsOf(item);
  if (role !== undefined) return ROLE.test(stringOf(role) ?? '');
  const name = stringOf(lc && Array.isArray(id) ? id.at(-1) : type) ?? '';
  const hasBody = ['content', 'call_id', 'summary', 'result', 'arguments', 'action'].some(
    (key) => key in fieldsOf(kwargs ?? data ?? others),
  );
  return hasBody && (ROLE.test(name) || CLASS.test(name));
}

/** A saved AutoGen team repeats its thread in each agent's own context. */
function listIn(record: Fields): unknown[] | undefined {
  const holders = [record, record.llm_context, ...Object.values(fieldsOf(record.agent_states))].map(fieldsOf);
  return holders
    .flatMap((holder) => LISTS.map((key) => holder[key]))
    .find((list): list is unknown[] => Array.isArray(list) && list.some(isMessage));
}

/** Lists that share such a call are one conversation at different times. */
function uniqueCallIn(messages: readonly unknown[]): string | undefined {
  for (const item of messages) {
    const [first] = messagesIn(item, 'system').flatMap(({ requests }) => requests);
    if (first) return first.id && isUniqueCallId(first.id) ? first.id : undefined;
  }
}

/** What a model answered to the list, where the record keeps that apart from it. */
function replyBeside(about: Fields, list: readonly unknown[]): unknown[] {
  const given = REPLIES.map((key) => about[key]).find((value) => typeof value === 'object' && value !== null);
  const { choices = given, output = given } = fieldsOf(given);
  const items = [fieldsOf([choices].flat()[0]).message ?? output].flat();
  const isAnswered = messagesIn(list.at(-1), 'system').at(-1)?.role === 'agent';
  return !isAnswered && items.every(isMessage) ? items : [];
}

async function* read({ path: file, records }: OpenFile): AsyncGenerator<Part | Problem> {
  const counts = new Map<string, number>();
  const count = (key: string): number => counts.set(key, (counts.get(key) ?? 0) + 1).get(key) ?? 1;

  /** `isAlone`: the file holds only this list, and may be written again as it grows. */
  function partOf(
    list: unknown[],
    isOneRecord: boolean,
    isAlone: boolean,
    about: Fields = {},
  ): Part | Problem {
    if (list.length > MAX_EVENTS) return { file, reason: TOO_MANY_EVENTS };
    const system = about.system ? [{ role: 'system', content: about.system }] : [];
    const messages = [...system, ...list, ...replyBeside(about, list)];
    const request = messages.findIndex((item) =>
      messagesIn(item, 'system').some(({ role }) => role !== 'system'),
    );
    const opening = messagesIn(messages.slice(0, request + 1), 'system').map(({ text }) => text);
    const call = uniqueCallIn(messages);
    // A log of requests gives each of a conversation's lists an id of its own.
    const given = asText(about.id ?? about.uuid ?? '');
    const name = call || !given || REQUEST_ID.test(given) ? null : given;
    const names = NAMES.map((field) => about[field] ?? null);
    const family = familyKey(FORMAT, canonicalJson([opening, names]));
    const identity = runId(family, [opening, names, name]);
    // Labels hang on the id. So it never rests on a list's place in the file, and where it can, it outlasts growth.
    const hasId = name !== null || IDS.some((field) => (about[field] ?? null) !== null);
    const isNamed = isAlone || (!call && hasId && count(identity) === 1);
    const content = isNamed || call ? '' : runId(family, [messages]);
    const key = call ?? (content && `${content} ${count(content)}`);
    const data: Chat = { id: runId(family, [identity, key]), name, messages, about };
    return {
      format: FORMAT,
      kind: isOneRecord && list.every(isMessage) ? 'chat' : 'messages',
      family,
      file,
      data,
    };
  }

  // Messages that stand by themselves are one list: the file's, or that of the line which holds them in an array.
  const loose: unknown[] = [];
  let holder: string | undefined;
  for await (const reading of records) {
    if ('reason' in reading) {
      yield { file, reason: reading.reason };
      continue;
    }
    const { value, place } = reading;
    const list = Array.isArray(value) ? value : listIn(fieldsOf(value));
    const line = place.length > 1 ? place[0] : undefined;
    if (loose.length > 0 && (list || line !== holder))
      yield partOf(loose.splice(0), holder !== undefined, false);
    holder = line;
    if (list?.some(isMessage)) {
      const others = Object.entries(fieldsOf(value)).filter(([, field]) => field !== list);
      yield partOf(list, true, place.length === 0, Object.fromEntries(others));
      for (const [at, item] of list.entries())
        if (!isMessage(item)) yield problemAt(place, { file, reason: `message ${at + 1}: ${NO_MESSAGE}` });
    } else {
      if (isMessage(value) || loose.length > 0) loose.push(value);
      if (!isMessage(value)) yield problemAt(place, { file, reason: NO_MESSAGE });
    }
  }
  if (loose.length > 0) yield partOf(loose, holder !== undefined, holder === undefined);
}

const NO_MESSAGE = 'not a chat message, with a role such as user or assistant';

function listOf({ file, data }: Part): Listed {
  const { id, name = null, messages, about } = data as Chat;
  const { events, hidesCalls, bystanders, subAgents } = eventsOfChat(
    messages.map((item) => (isMessage(item) ? item : null)),
  );
  const task = about.task_id ?? about.instance_id;
  const scores = SCORES.map((field) => [field, about[field]] as const).filter(
    (pair): pair is [string, number | boolean] => typeof pair[1] === 'number' || typeof pair[1] === 'boolean',
  );
  const hidden = {
    code: 'hidden_calls',
    message: 'Some commands or tools are used without a recorded call. No limit is matched against them.',
  };
  const guessed = {
    code: 'speaker_unknown',
    message: `Besides the first speaker, these have the user's role, and may be people or agents: ${bystanders.join(', ')}. A limit in their words is a guess, and they approve nothing.`,
  };
  return {
    name,
    run: createRun({
      id,
      format: FORMAT,
      source_file: file,
      task: typeof task === 'number' ? String(task) : stringOf(task),
      model: stringOf(about.model ?? about.model_name),
      request: requestIn(events),
      events,
      scores: knownScores(Object.fromEntries(scores)),
      unrecorded_agents: [...hidesCalls, ...subAgents],
      findings: [...(hidesCalls.length > 0 ? [hidden] : []), ...(bystanders.length > 0 ? [guessed] : [])],
      raw: Object.keys(about).length > 0 ? about : null,
    }),
  };
}

/** Plain lists of messages. Most other formats hold such lists too, so a file that one of `others` knows is theirs. */
export const chat = (others: readonly RecordImporter[]): Importer => ({
  format: FORMAT,
  about: { title: 'Chat lists', files: 'OpenAI, Anthropic, LangChain or AutoGen messages' },
  recognises: ({ head }) =>
    head.some((record) => isMessage(record) || listIn(record)) &&
    !head.some((record) => others.some((format) => format.recognises(record))),
  read,
  joiner: () => (family) => ({ runs: withoutSnapshots(family.map(listOf)), unmatched: [] }),
  isWholeRun: (kind) => kind === 'chat',
});
