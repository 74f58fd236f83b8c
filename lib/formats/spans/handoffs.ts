import { textsOf } from '@/lib/formats/chat/messages';
import { decoded, fieldsOf } from '@/lib/formats/payload';
import type { Handoff } from '@/lib/model/events';
import type { Call, Calls } from './calls';
import type { Opening } from './opening';
import { agentKey, messageIn } from './operation';
import { lastWordsIn, Prompts } from './received';
import { isTurn, type SpanStep } from './steps';
import { CLOCK_TOLERANCE } from './tree';

export interface Delegation extends Pick<Handoff, 'from' | 'to' | 'text' | 'context' | 'prompt'> {
  /** The work goes back to the agent that gave it. */
  isReturn?: boolean;
  /** What the receiver reports back when the step closes. Left out where it keeps the work. */
  reply?: string | null;
  /** Where branches join: the handoffs from the others, each with the id of its sender's span. */
  joined?: [spanId: string, Delegation][];
  /** Several agents may have fed the receiver, and only the order of work suggests this one. */
  isInferred?: boolean;
  /** The receiver's own record shows its context. */
  isShown?: boolean;
}

/** Each under the call that makes it, or else under the receiver's step. */
export type Delegations = Map<Call | SpanStep, Delegation>;

/** A transfer whose receiver has not started yet. */
interface Pending {
  call: Call;
  sender: SpanStep;
  delegation: Delegation;
}

/** A shorter reply may stand in another text by chance. */
const SHORTEST_QUOTE = 12;

/** How many agents may run side by side and still be told from the one before them. */
const MOST_SIBLINGS = 200;

export const quotes = (text: string, reply: string | null): boolean =>
  reply !== null && reply.trim().length >= SHORTEST_QUOTE && text.includes(reply.trim());

const plain = (text: string): string => text.replace(/\\[nrt]|[\s\\"']+/g, '');

/** A program may put a reply into JSON or a repr, or pass on only a field of it. */
function passesOn(text: string, reply: string | null): boolean {
  if (reply === null) return false;
  if (quotes(text, reply)) return true;
  const whole = plain(text);
  return [reply, ...Object.values(fieldsOf(decoded(reply)))].some(
    (part) => typeof part === 'string' && quotes(whole, plain(part)),
  );
}

class Handoffs {
  readonly found: Delegations = new Map();
  private readonly prompts: Prompts;
  private readonly names: Map<string, string>;
  /** By the receiver's key. Null: whichever agent starts next. */
  private readonly pending = new Map<string | null, Pending[]>();
  /** The agents that have run under each step, or at the top. */
  private readonly siblings = new Map<SpanStep | null, SpanStep[]>();
  /** The siblings from which each agent got its work. */
  private readonly feeders = new Map<SpanStep, SpanStep[]>();
  private readonly lastPrompt = new Map<string, SpanStep>();
  private readonly transferredBy = new Map<string, string>();

  constructor(
    steps: readonly SpanStep[],
    private readonly calls: Calls,
    private readonly openings: ReadonlyMap<string, Opening>,
  ) {
    this.prompts = new Prompts(steps);
    this.names = new Map(steps.map(({ agent }) => [agentKey(agent), agent]));
    for (const step of steps) {
      if (step.role === 'agent') this.start(step);
      if (isTurn(step) && !step.turn) {
        // The model went on, so a transfer that it had only asked for did not come about.
        for (const [key, all] of this.pending) {
          const left = all.filter(({ call }) => call.agent !== step.agent || this.found.has(call));
          if (left.length > 0) this.pending.set(key, left);
          else this.pending.delete(key);
        }
      }
      if (isTurn(step) && step.operation.input.length > 0) this.lastPrompt.set(step.agent, step);
      const call = calls.ofSpan.get(step);
      if (call) this.send(call, step, true);
      for (const asked of calls.replies.get(step)?.calls ?? []) this.send(asked, step, false);
    }
  }

  private send(call: Call, sender: SpanStep, hasSpan: boolean): void {
    const { transfer, succeeded, result, isResumed } = call;
    // A handoff's span may carry an error about the other handoffs that the model asked for.
    if (
      !transfer ||
      (isResumed && !transfer.returns) ||
      (succeeded === false && !transfer.returns && sender.role !== 'handoff')
    )
      return;
    const key = transfer.to === null ? null : agentKey(transfer.to);
    const known = key === null ? undefined : this.names.get(key);
    if (transfer.isGuess && (known === undefined || known === call.agent)) return;

    const { text, context } = transfer;
    const delegation = { from: transfer.from ?? call.agent, to: known ?? transfer.to ?? '', text, context };
    if (transfer.returns) {
      if (hasSpan || (result !== null && succeeded !== false))
        this.found.set(call, { ...delegation, reply: result });
      return;
    }
    // Agents that work side by side may each hand over to the same one.
    const others = (key === null ? [] : (this.pending.get(key) ?? [])).filter(
      (other) =>
        other.call.agent !== call.agent && other.sender.operation.traceId === sender.operation.traceId,
    );
    this.pending.set(key, [...others.slice(-MOST_SIBLINGS), { call, sender, delegation }]);
    if (hasSpan && key !== null) this.found.set(call, delegation);
  }

  private start(step: SpanStep): void {
    const { agent, parent, owner, tool, operation } = step;
    const scope = parent?.role === 'agent' || tool ? (tool ?? parent) : owner;
    const earlier = this.siblings.get(scope) ?? [];
    const senders = this.takeTransfers(step);
    const before = senders.length > 0 ? [] : this.predecessors(step, earlier);
    this.feeders.set(step, [...before, ...earlier.filter((other) => senders.includes(other.agent))]);
    this.siblings.set(scope, [...earlier.slice(-MOST_SIBLINGS), step]);
    if (senders.length > 0) return;

    const follows = operation.follows === null ? undefined : this.names.get(agentKey(operation.follows));
    if (before.length > 0) this.join(before, step, earlier);
    else if (tool) this.callAsTool(tool, step);
    else if (follows !== undefined && follows !== agent && follows !== owner?.agent)
      this.found.set(step, this.byPrompt(follows, step));
    else if (owner && agentKey(owner.agent) !== agentKey(agent))
      this.found.set(step, { ...this.byPrompt(owner.agent, step), reply: this.prompts.replyOf(step) });
  }

  /** Returns the agents that have handed over to this one. */
  private takeTransfers(receiver: SpanStep): string[] {
    const key = this.pending.has(agentKey(receiver.agent)) ? agentKey(receiver.agent) : null;
    const taken = (this.pending.get(key) ?? []).filter(
      ({ call, sender }) =>
        !(key === null && receiver.agent === call.agent) &&
        (!receiver.tool || receiver.tool === sender || receiver.tool === sender.owner?.tool),
    );
    if (taken.length > 0) this.pending.delete(key);
    for (const { call, delegation } of taken) {
      const { words, ...received } =
        this.prompts.received(receiver, this.had(delegation.from, receiver)) ?? {};
      Object.assign(delegation, { to: receiver.agent }, received);
      // A filter has put other words in place of the conversation.
      if (delegation.context !== 'shared' && !delegation.text && words) delegation.text = words;
      this.found.set(call, delegation);
      this.transferredBy.set(receiver.agent, delegation.from);
    }
    return taken.map(({ delegation }) => delegation.from);
  }

  /** The siblings that ended before it began and fed it: a team's last turns, or those whose replies its prompt holds. */
  private predecessors(step: SpanStep, earlier: readonly SpanStep[]): SpanStep[] {
    const endOf = ({ operation }: SpanStep): number => operation.end ?? Infinity;
    const ended = earlier
      .filter((other) => endOf(other) <= step.start + CLOCK_TOLERANCE && other.start < step.start)
      .sort((a, b) => endOf(a) - endOf(b));
    const isInTrace = (other: SpanStep): boolean => other.operation.traceId === step.operation.traceId;
    // A team that paused for the user goes on in another trace.
    const isResumed = this.openings.get(step.operation.traceId)?.isAnswer;
    const team = ended.filter((other) => step.isInTeam && other.isInTeam && (isInTrace(other) || isResumed));
    if (team.length > 0) return this.teammates(step, team);
    // An agent that runs its sub-agents gives each its work, whatever one passes to the next.
    if (step.owner && !step.tool) return [];
    // Where nobody may have spoken, a quoted reply does not show that a request was handed on.
    if (this.openings.get(step.operation.traceId)?.isScripted) return [];

    const given = this.prompts.givenTo(step);
    const words = lastWordsIn(given);
    const heard = this.latestOf(ended, (other) => {
      const reply = this.prompts.replyOf(other);
      if (words.some((text) => passesOn(text, reply))) return true;
      return isInTrace(other) && given.some(({ text }) => text === reply);
    });
    // Of two that said the same, only one need have been heard.
    const distinct = new Map(heard.map((other) => [this.prompts.replyOf(other), other]));
    // A reply too short to quote counts only if its agent ran beside one that was heard.
    const beside = ended.filter((other) => {
      const reply = this.prompts.replyOf(other)?.trim();
      if (!reply || reply.length >= SHORTEST_QUOTE || distinct.has(reply)) return false;
      const isSibling = heard.some((one) => one.start < endOf(other) && other.start < endOf(one));
      return isSibling && words.some((text) => text.includes(reply));
    });
    return [...beside, ...distinct.values()].filter((other) => !step.tool || other.agent !== step.agent);
  }

  /** Those that pass the test, without any whose work went into another of them. */
  private latestOf(ended: readonly SpanStep[], passes: (step: SpanStep) => boolean): SpanStep[] {
    const passedOn = new Set<SpanStep>();
    const latest = ended.toReversed().filter((step) => {
      const isLatest = !passedOn.has(step) && passes(step);
      if (isLatest || passedOn.has(step))
        for (const feeder of this.feeders.get(step) ?? []) passedOn.add(feeder);
      return isLatest;
    });
    return latest.reverse();
  }

  private isHeard(sender: SpanStep, receiver: SpanStep): boolean | null {
    const [reply, given] = [this.prompts.replyOf(sender), this.prompts.givenTo(receiver)];
    if (given.some(({ text }) => text === reply || passesOn(text, reply))) return true;
    return given.length > 0 && quotes(reply ?? '', reply) ? false : null;
  }

  /** The last agent of each branch, unless the receiver's prompt shows which of them it got its work from. */
  private teammates(receiver: SpanStep, ended: readonly SpanStep[]): SpanStep[] {
    const ends = this.latestOf(ended, () => true);
    const possible = ends.filter((end) => this.isHeard(end, receiver) !== false);
    // Branches may also run one at a time, and then the one before is only a sibling.
    const isNew = ended.every(({ agent }) => agent !== receiver.agent);
    const earlier =
      possible.length === 0 && isNew
        ? this.latestOf(ended, (step) => this.isHeard(step, receiver) === true)
        : [];
    const feeders = [possible, earlier].find(({ length }) => length > 0) ?? ends;
    // Copies of one agent that nothing tells apart make one handoff.
    return feeders.filter(
      (feeder) =>
        feeder === feeders.findLast(({ agent }) => agent === feeder.agent) || this.isHeard(feeder, receiver),
    );
  }

  private join(feeders: readonly SpanStep[], receiver: SpanStep, earlier: readonly SpanStep[]): void {
    // The last comes first, since only the first handoff is sure to keep a long prompt.
    const [last, ...others] = feeders
      .filter(({ agent }) => agent !== receiver.agent)
      .reverse()
      .map((sender, at): [string, Delegation] => {
        const own = this.passOn(sender, receiver, earlier);
        const isInferred = feeders.length > 1 && !own.isReturn && !this.isHeard(sender, receiver);
        // The words that end the prompt are all the branches', and would be repeated for each.
        const isRepeat = at > 0 && own.context === null && own.text !== null;
        const text = (isRepeat && !isInferred ? this.prompts.replyOf(sender) : null) ?? own.text;
        return [sender.operation.spanId, { ...own, text, isInferred }];
      });
    if (last) this.found.set(receiver, { ...last[1], joined: others.reverse() });
  }

  private passOn(sender: SpanStep, receiver: SpanStep, earlier: readonly SpanStep[]): Delegation {
    const [from, to, reply] = [sender.agent, receiver.agent, this.prompts.replyOf(sender)];
    // A supervisor that has not worked yet has given nothing out, and gets its work like any other.
    const isSupervisor = /supervisor/i.test(to) && earlier.some(({ agent }) => agent === to);
    if (this.transferredBy.get(from) === to || isSupervisor) {
      this.transferredBy.delete(from);
      return { from, to, text: reply, context: null, isReturn: true };
    }
    const delegation = this.byPrompt(from, receiver);
    const isHeard = reply !== null && this.prompts.givenTo(receiver).some(({ text }) => text.includes(reply));
    return delegation.context === 'shared' && isHeard ? { ...delegation, text: reply } : delegation;
  }

  private callAsTool(tool: SpanStep, receiver: SpanStep): void {
    const call = this.calls.ofSpan.get(tool);
    if (!call) return;
    const isFirst = this.siblings.get(tool)?.length === 1;
    const { prompt } = this.prompts.received(receiver, []) ?? {};
    this.found.set(isFirst ? call : receiver, {
      from: call.agent,
      to: receiver.agent,
      text: call.transfer?.text ?? messageIn(call.args),
      context: call.transfer ? call.transfer.context : 'isolated',
      prompt,
      reply: call.result,
    });
  }

  /** No call says what was passed on, so the receiver's own prompt has to. */
  private byPrompt(from: string, receiver: SpanStep): Delegation {
    const received = this.prompts.received(receiver, this.had(from, receiver));
    if (!received) return { from, to: receiver.agent, text: null, context: null };
    const { words, ...rest } = received;
    return { from, to: receiver.agent, text: rest.context === 'shared' ? '' : words, ...rest };
  }

  /** What a sender had been told in the user's role. One without a model of its own has the request. */
  private had(sender: string, { operation }: SpanStep): string[] {
    const told =
      this.lastPrompt.get(sender)?.operation.input ?? this.openings.get(operation.traceId)?.messages;
    // A team gives each agent the others' turns in that role, and its own as its own.
    return textsOf(
      told?.filter(({ name }) => name === null || !this.names.has(agentKey(name))) ?? [],
      'user',
    );
  }
}

export function delegationsIn(
  steps: readonly SpanStep[],
  calls: Calls,
  openings: ReadonlyMap<string, Opening>,
): Delegations {
  return new Handoffs(steps, calls, openings).found;
}
