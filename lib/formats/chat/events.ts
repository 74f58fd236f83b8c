import { asText, decoded, type Fields, fieldsOf, stringOf } from '@/lib/formats/payload';
import { sumTokens } from '@/lib/formats/tokens';
import type { RunEventInput, Tokens } from '@/lib/model/events';
import { USERS_NAME } from './autogen';
import { subAgentOf } from './harness';
import type { ToolAnswer, ToolRequest } from './messages';
import { resultOf } from './results';
import { type Turn, turnsOf } from './turns';

export const TRANSFER = /^(?:transfer|handoff)_(back_)?to_(.+)/;
const TRANSFERRED = /^(?:Successfully )?transferred (?:back )?to ([\w-]+)(?:[.,]|$)/i;

/** A call that a model wrote into its text. */
const WRITTEN_CALL = /<(?:tool_call|function=\w+|execute_\w+)>/;

const EXECUTOR = /executor|terminal/i;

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
      // What an answer's words mean depends on the tool, which most dialects name only in the call.
      if (request && !answer.name && answer.succeeded !== false)
        answer.succeeded = resultOf(answer.text, request.name).succeeded;
      open = open.filter((other) => other !== request);
    }
  }
  return answers;
}

interface Conversation {
  events: RunEventInput[];
  /** The agents who used a tool without a recorded call. */
  hidesCalls: string[];
  /** The speakers in the user's role who may be people or agents. */
  bystanders: string[];
  /** Their own messages are not in the list. */
  subAgents: string[];
}

export function eventsOfChat(items: readonly unknown[]): Conversation {
  const turns = turnsOf(items);
  const answers = answersOf(turns);
  const answered = new Set(answers.values());
  const events: RunEventInput[] = [];
  const hidesCalls = new Set<string>();
  const ids = new Map<string, number>();
  const start = turns.find(({ time }) => time >= 0)?.time ?? NaN;
  let agent = turns.find(({ role, isBystander }) => role === 'agent' && !isBystander)?.name ?? 'assistant';
  const bystanders = new Set<string>();
  const subAgents: { type: string; name: string }[] = [];
  let [reasoning, transfer]: [string, Fields | null] = ['', null];
  /** Those of a response that has left no event yet. */
  let tokens: Tokens | null = null;

  for (const [at, turn] of turns.entries()) {
    const { id, role, kind, name, text, images, target } = turn;
    const add = (event: RunEventInput & { id: string }): void => {
      const count = (ids.get(event.id) ?? 0) + 1;
      ids.set(event.id, count);
      const time = turn.time >= 0 ? (turn.time - start) / 1000 : null;
      events.push({
        ...event,
        id: count > 1 ? `${event.id}:${count}` : event.id,
        time,
        ...(reasoning && { reasoning }),
        ...(tokens && { tokens }),
      });
      [reasoning, tokens] = ['', null];
    };
    if (turn.tokens) tokens = sumTokens(tokens, turn.tokens);
    if (turn.isBystander && name) {
      bystanders.add(name);
      add({
        type: 'message',
        id,
        role: 'agent',
        kind: 'unattributed',
        agent: name,
        text,
        ...(images.length > 0 && { images }),
      });
      continue;
    }
    if (role === 'agent')
      [agent, reasoning] = [name ?? agent, [reasoning, turn.reasoning].filter(Boolean).join('\n\n')];
    if (role === 'agent' && turn.requests.length === 0 && WRITTEN_CALL.test(text)) hidesCalls.add(agent);
    // AutoGen's executor runs the code in the message before, and answers in a plain message.
    if (role === 'agent' && EXECUTOR.test(name ?? '') && turns[at - 1]?.text.includes('```'))
      hidesCalls.add(agent);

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
      add({ type: 'message', id, role, kind, agent, text, ...(images.length > 0 && { images }) });

    const caller = agent;
    for (const request of turn.requests) {
      const { name: tool, args } = request;
      const answer = answers.get(request);
      const key = request.id ?? `${id}:call`;
      const started = answer?.succeeded === false ? null : subAgentOf(tool, args);
      if (started) {
        const { name: to_type, text, context, isBackground } = started;
        const count = subAgents.filter((one) => one.type === to_type).length + (to_type === caller ? 2 : 1);
        const to = count > 1 ? `${to_type} ${count}` : to_type;
        subAgents.push({ type: to_type, name: to });
        add({ type: 'handoff', id: key, from: caller, to, to_type, text, context });
        if (answer && !isBackground)
          add({
            type: 'handoff',
            id: `${key}:return`,
            kind: 'return',
            from: to,
            to: caller,
            text: answer.text,
          });
        continue;
      }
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
      const sort = TRANSFER.exec(tool)?.[1] ? 'return' : 'delegation';
      const brief = Object.values(fieldsOf(args)).map(asText).join('\n');
      add({ type: 'handoff', id: key, kind: sort, from: caller, to, text: brief, context: 'shared' });
      [agent, transfer] = [to, events.at(-1) ?? null];
    }
  }
  return {
    events,
    hidesCalls: [...hidesCalls],
    bystanders: [...bystanders],
    subAgents: subAgents.map(({ name }) => name),
  };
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
  const hasAmount = Object.values(fieldsOf(args)).some((value) => /^\W?\d[\d.,]*$/.test(asText(value)));
  if (hasAmount && !speaker) return null;
  const isOnlyTransfer = turns[at]?.requests.filter((request) => TRANSFER.test(request.name)).length === 1;
  const isBare = Object.keys(fieldsOf(args)).length === 0;
  return (isOnlyTransfer ? speaker : null) ?? named ?? (isBare || speaker ? suffix : null);
}
