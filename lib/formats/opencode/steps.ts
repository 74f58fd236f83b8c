import { readContent } from '@/lib/formats/chat/messages';
import { resultOf } from '@/lib/formats/chat/results';
import { asText, type Fields, fieldsOf, recordsIn, stringOf, wholeOf } from '@/lib/formats/payload';
import {
  type Called,
  type IdAndTime,
  notice,
  type Said,
  type ThreadStep,
  withResponse,
  wordsOfAnswers,
} from '@/lib/formats/threads/thread';
import { millisecondsOf } from '@/lib/formats/time';

export interface Message {
  info: Fields;
  parts: Fields[];
}

const REJECTED = /^(?:\w*Error: )?The user rejected permission(?:[^]*?feedback: ([^]*))?/;
const RULE = /^(?:\w*Error: )?The user has specified a rule/;
/** What the shell tool adds to the output of a command that it stopped. */
const STOPPED = /_metadata>\s*(?:User aborted the command|\w+ tool terminated command)/;

const textIn = (parts: readonly Fields[], type: string): string =>
  parts.flatMap((part) => (part.type === type && stringOf(part.text)?.trim()) || []).join('\n\n');

/** The steps of a session's messages. The user has undone those from the id `undoneFrom` on. */
export function stepsOf(messages: readonly Message[], undoneFrom: unknown): ThreadStep[] {
  const at = undoneFrom ? messages.findIndex(({ info }) => info.id === undoneFrom) : -1;
  const turns = stepsOfMessages(at < 0 ? [] : messages.slice(at)).filter(
    (step) => step.type === 'message' && step.role === 'user' && !step.kind,
  ).length;
  const rewind: ThreadStep[] = turns > 0 ? [{ type: 'rewind', id: 'undo', time: NaN, turns }] : [];
  return [...stepsOfMessages(messages), ...rewind];
}

function stepsOfMessages(messages: readonly Message[]): ThreadStep[] {
  const started = new Set<string>();
  let [keepsTail, isUsersShell] = [false, false];
  return messages.flatMap(({ info, parts }): ThreadStep[] => {
    const at = { id: stringOf(info.id) ?? 'message', time: millisecondsOf(fieldsOf(info.time).created) };
    if (info.role === 'user') {
      keepsTail = parts.some((part) => part.type === 'compaction' && part.tail_start_id);
      isUsersShell = textIn(parts, 'text') === 'The following tool was executed by the user';
      return stepsOfUser(at, parts);
    }
    if (info.summary === true) {
      const isDone = !info.error && textIn(parts, 'text');
      return isDone
        ? [{ ...at, type: 'compaction', text: isDone, context: keepsTail ? 'shared' : 'isolated' }]
        : [];
    }
    const steps = parts.flatMap((part): ThreadStep[] => {
      const text = textIn([part], 'text');
      const own = {
        id: stringOf(part.id) ?? at.id,
        time: millisecondsOf(fieldsOf(part.time).start) || at.time,
      };
      if (text) return [{ ...own, type: 'message', role: 'agent', text }];
      if (part.type !== 'tool' && !(part.callID && part.tool)) return [];
      const { input, output } = fieldsOf(part.state);
      const typed = `${stringOf(fieldsOf(input).command) ?? ''}\n${stringOf(output) ?? ''}`;
      return isUsersShell ? [{ ...own, ...notice(typed, 'shell') }] : stepsOfTool(at, part, started);
    });
    const { input, output, reasoning, cache, total } = fieldsOf(info.tokens);
    const { read, write } = fieldsOf(cache);
    const tokens = {
      input: wholeOf(input),
      output: wholeOf(output),
      cache_read: wholeOf(read),
      cache_write: wholeOf(write),
    };
    // Newer versions leave reasoning out of the output, which the total shows.
    const thought = wholeOf(reasoning) ?? 0;
    if (Object.values(tokens).reduce((sum: number, count) => sum + (count ?? 0), thought) === wholeOf(total))
      tokens.output = (tokens.output ?? 0) + thought;
    const wasAborted = fieldsOf(info.error).name === 'MessageAbortedError';
    return [
      ...withResponse(steps, {
        reasoning: textIn(parts, 'reasoning'),
        tokens: tokens.output ? tokens : null,
      }),
      ...(wasAborted ? [{ ...at, ...notice('The response was aborted.', 'interrupt') }] : []),
    ];
  });
}

function stepsOfUser(at: IdAndTime, parts: readonly Fields[]): ThreadStep[] {
  // A command's template has neither mark, and so cannot be told from typed text.
  const isInjected = ({ synthetic, ignored }: Fields): boolean => synthetic === true || ignored === true;
  // A command that runs as a sub-agent is recorded only as its prompt, which the `task` call then repeats.
  const prompts = parts.flatMap(({ type, prompt }) =>
    type === 'subtask' ? { type: 'text', text: prompt } : [],
  );
  const text = textIn([...parts.filter((part) => !isInjected(part)), ...prompts], 'text');
  const pictures = parts.flatMap(({ mime, url }) =>
    stringOf(mime)?.startsWith('image/') ? { type: 'image', image_url: url } : [],
  );
  const images = readContent(pictures)?.images;
  const injected = textIn(parts.filter(isInjected), 'text');
  const said: Said = { type: 'message', role: 'user', text, ...(prompts.length > 0 && { kind: 'command' }) };
  return [
    ...(text || images ? [{ ...at, ...said, ...(images && { images }) }] : []),
    ...(injected ? [{ ...at, ...notice(injected), id: `${at.id}:injected` }] : []),
  ];
}

function stepsOfTool(message: IdAndTime, part: Fields, started: Set<string>): ThreadStep[] {
  const state = fieldsOf(part.state);
  const [input, metadata, times] = [state.input, state.metadata, state.time].map(fieldsOf) as [
    Fields,
    Fields,
    Fields,
  ];
  const at = { id: stringOf(part.callID) ?? message.id, time: millisecondsOf(times.start) || message.time };
  const end = { id: `${at.id}:answer`, time: millisecondsOf(times.end) };
  const tool = stringOf(part.tool) ?? 'unknown';
  const error = state.status === 'error' ? asText(state.error ?? '') : null;
  const output = state.status === 'completed' ? asText(state.output ?? '') : null;

  const child = stringOf(metadata.sessionId) ?? /^task_id: (\S+)/.exec(output ?? '')?.[1];
  if (tool === 'task' && (child || error === null)) {
    const address = child ?? stringOf(input.task_id) ?? at.id;
    const text = stringOf(input.prompt);
    const name = stringOf(input.subagent_type) ?? 'general';
    // OpenCode starts a new agent if it cannot find the one that is named.
    const isFollowUp = started.has(address) || address === input.task_id;
    started.add(address);
    const report =
      /<task_result>([^]*)<\/task_result>/.exec(output ?? '')?.[1] ?? output?.split('<task_metadata>')[0];
    const hasEnded = (output ?? error) !== null && metadata.background !== true;
    return [
      isFollowUp
        ? { ...at, type: 'send', to: address, text }
        : { ...at, type: 'spawn', addresses: [address], name, text, context: 'isolated' },
      ...(hasEnded
        ? [{ ...end, type: 'report' as const, from: address, text: report?.trim() ?? null, hint: error }]
        : []),
    ];
  }

  const [rejection, feedback] = REJECTED.exec(error ?? '') ?? [];
  const call: Called = {
    type: 'call',
    tool,
    args: state.input,
    result: output ?? error,
    succeeded: error !== null ? false : output === null ? null : hasSucceeded(tool, metadata, output),
    gate: rejection
      ? { verdict: 'confirm', consent: 'declined', by: 'user' }
      : RULE.test(error ?? '')
        ? { verdict: 'deny', by: 'rule' }
        : null,
    // An export has neither the permissions that were granted nor the rules that ask for them.
    may_have_asked: true,
  };
  const answers: unknown[] = tool === 'question' && Array.isArray(metadata.answers) ? metadata.answers : [];
  const heard: Said[] = [
    ...(feedback ? [{ type: 'message', role: 'user', kind: 'answer', text: feedback } as const] : []),
    ...(tool === 'skill' && output ? [notice(output, 'instructions')] : []),
    ...recordsIn(input.questions).flatMap(({ question, options }, at) =>
      wordsOfAnswers(question, answers[at], options),
    ),
  ];
  return [{ ...at, ...call }, ...heard.map((said) => ({ ...said, id: end.id, time: at.time }))];
}

/** A command that fails is `completed` too. */
function hasSucceeded(tool: string, { exit }: Fields, output: string): boolean | null {
  // An MCP server's tool is named SERVER_TOOL, and may report its failure only in words.
  if (tool.includes('_') && tool !== 'apply_patch') return resultOf(output, tool).succeeded;
  if (tool !== 'bash' && tool !== 'shell') return tool !== 'invalid';
  if (typeof exit === 'number' || wholeOf(exit) !== null) return wholeOf(exit) === 0;
  return STOPPED.test(output) ? false : null;
}
