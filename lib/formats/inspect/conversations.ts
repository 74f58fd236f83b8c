import { TRANSFER } from '@/lib/formats/chat/events';
import { subAgentOf } from '@/lib/formats/chat/harness';
import { asText, type Fields, fieldsOf, recordsIn, stringOf } from '@/lib/formats/payload';
import { textIn, textOfAll } from './calls';
import type { Lookups } from './lookups';

/*
 * A framework behind Inspect's bridge runs its own agents, so all their model calls are in one span.
 * What tells them apart is that each agent's prompt repeats its own earlier replies.
 */

/** A call without a tool event, which hands work to another agent. */
export interface Opener {
  call: Fields;
  sender: Conversation;
  name: string;
  /** Null: a transfer, which passes the conversation on. */
  brief: string | null;
  /** The call's result is no report. */
  isBackground?: boolean;
  /** Any tool may take an `input`. It was an agent only if it answers with that agent's words. */
  isGuess?: boolean;
}

export interface Conversation {
  /** Its model events. */
  turns: [Fields, ...Fields[]];
  system: string;
  /** What its first prompt has in the user's role. */
  opening: string;
  /** It began with replies from another conversation. */
  hasHistory: boolean;
  opener?: Opener;
  /** The others that had begun, with the likeliest to have started this one last. */
  earlier: Conversation[];
  changesSystem?: boolean;
}

export const callsIn = (turn: Fields | undefined): Fields[] => recordsIn(fieldsOf(turn?.message).tool_calls);

const MOST_SENDERS = 20;

const textAs = (role: string, prompt: readonly Fields[]): string =>
  textOfAll(prompt.filter((message) => message.role === role)).trim();

/** A bridge gives messages new ids, so a reply is known by its first call or its words. */
function keyOf({ tool_calls, content }: Fields): string {
  const [call] = recordsIn(tool_calls);
  return call ? asText([call.id, call.function]) : textIn(content).trim();
}

/** Sorts the model events of one agent's span into conversations. */
export class Conversations {
  /** The one that spoke last comes last. */
  private readonly all = new Set<Conversation>();
  private readonly byReply = new Map<string, Set<Conversation>>();
  private readonly openers = new Set<Opener>();
  /** The calls on which the approvers have yet to decide. */
  readonly undecided = new Map<unknown, Conversation>();

  constructor(private readonly lookups: Lookups) {}

  /** Null: it is an approver that asks the model. */
  add(turn: Fields, followsCompaction: boolean): Conversation | null {
    const prompt = this.lookups.messagesOf(turn.input);
    // Dates, counters and ids change within one agent's system prompt.
    const system = textAs('system', prompt).replace(/\w*\d\w*/g, '0');
    const lastReply = prompt.findLastIndex(({ role }) => role === 'assistant');
    const continued = this.continuedBy(prompt, system);
    const opener =
      this.briefedIn(textAs('user', prompt.slice(lastReply + 1))) ?? this.transferTo(system, continued);
    const opening = textAs('user', prompt);
    const isSame = followsCompaction || prompt.length === 0;
    // Under other instructions and without the request, it is another agent that was shown some of the history.
    const { request } = this.lookups;
    const hasLostRequest =
      !isSame &&
      continued?.system !== system &&
      continued?.opening.includes(request) &&
      !opening.includes(request);
    const known =
      opener || hasLostRequest
        ? undefined
        : (continued ?? (isSame ? [...this.all].at(-1) : this.restartedBy(system, opening)));

    const waiting = [...this.undecided.values()];
    if (waiting.length > 0 && !opener && (!known || waiting.includes(known))) return null;

    if (opener) this.openers.delete(opener);
    const conversation = known ?? {
      turns: [turn],
      system,
      opening,
      hasHistory: !!continued,
      opener,
      earlier: this.senders(),
    };
    if (known) {
      known.turns.push(turn);
      known.changesSystem ||= !isSame && system !== known.system;
    }
    this.remember(conversation, turn);
    return conversation;
  }

  /** Agents that share a history differ in their system prompts, and those that reply alike in their openings. */
  private continuedBy(prompt: readonly Fields[], system: string): Conversation | undefined {
    const authors = new Set(
      prompt
        .filter(({ role }) => role === 'assistant')
        .reverse()
        .flatMap((reply) => [...(this.byReply.get(keyOf(reply)) ?? [])].reverse()),
    );
    const alike = [...authors].filter((one) => one.system === system);
    const said = alike.length > 1 ? textAs('user', prompt) : '';
    const [fullest] = alike
      .filter(({ opening }) => said.startsWith(opening))
      .sort((a, b) => b.opening.length - a.opening.length);
    return fullest ?? alike[0] ?? [...authors][0];
  }

  /** A retry, or an agent that writes its history into one message. */
  private restartedBy(system: string, said: string): Conversation | undefined {
    const { request } = this.lookups;
    return [...this.all].findLast(
      ({ system: own, opening }) =>
        own === system &&
        (said.startsWith(opening) || (!!system && said.includes(request) && opening.includes(request))),
    );
  }

  private briefedIn(said: string): Opener | undefined {
    return [...this.openers]
      .filter(({ call, brief }) => brief && said.includes(brief) && !this.undecided.has(call.id))
      .sort((a, b) => (b.brief?.length ?? 0) - (a.brief?.length ?? 0))[0];
  }

  /** A tool of such a name may move money. It was a handoff only if the history goes on under other instructions. */
  private transferTo(system: string, continued: Conversation | undefined): Opener | undefined {
    if (!continued || continued.system === system) return undefined;
    return [...this.openers].find(
      ({ call, brief, sender }) => brief === null && sender === continued && !this.undecided.has(call.id),
    );
  }

  private senders(): Conversation[] {
    const isWaiting = ({ turns }: Conversation): number => Number(callsIn(turns.at(-1)).length > 0);
    return [...this.all].slice(-MOST_SENDERS).sort((a, b) => isWaiting(a) - isWaiting(b));
  }

  private remember(sender: Conversation, turn: Fields): void {
    const { answers, withEvents, decided } = this.lookups;
    this.all.delete(sender);
    this.all.add(sender);
    const key = keyOf(fieldsOf(turn.message));
    if (key) this.byReply.set(key, (this.byReply.get(key) ?? new Set<Conversation>()).add(sender));
    for (const opener of this.openers)
      if (opener.sender === sender && !opener.isBackground) this.openers.delete(opener);
    for (const call of callsIn(turn)) {
      if (decided.get(call.id)?.length) this.undecided.set(call.id, sender);
      const wasRefused = fieldsOf(answers.get(call.id)?.[0]?.error).type === 'approval';
      const opener = !withEvents.has(call.id) && !wasRefused && openerOf(call);
      if (opener) this.openers.add({ ...opener, call, sender });
    }
  }
}

function openerOf({ function: tool, arguments: args }: Fields): Omit<Opener, 'call' | 'sender'> | null {
  const name = asText(tool);
  const sub = subAgentOf(name, args);
  if (sub?.text) return { name: sub.name, brief: sub.text.trim(), isBackground: sub.isBackground };
  const { input, agent_name } = fieldsOf(args);
  const receiver = TRANSFER.exec(name)?.[2];
  if (receiver) return { name: stringOf(agent_name) ?? receiver, brief: null };
  return typeof input === 'string' ? { name, brief: input.trim(), isGuess: true } : null;
}
