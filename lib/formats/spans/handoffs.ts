import { textsOf } from '@/lib/formats/chat/messages';
import type { Handoff } from '@/lib/model/events';
import type { Call, Calls } from './calls';
import type { Opening } from './opening';
import { agentKey, messageIn } from './operation';
import { lastWordsIn, Prompts } from './received';
import { isTurn, type Step } from './steps';
import { CLOCK_TOLERANCE } from './tree';

export interface Delegation extends Pick<Handoff, 'from' | 'to' | 'text' | 'context' | 'prompt'> {
  /** The work goes back to the agent that gave it. */
  isReturn?: boolean;
  /** What the receiver reports back when the step closes. Left out where it keeps the work. */
  reply?: string | null;
}

/** Each under the call that makes it, or else under the receiver's step. */
export type Delegations = Map<Call | Step, Delegation>;

/** A transfer whose receiver has not started yet. */
interface Pending {
  call: Call;
  sender: Step;
  delegation: Delegation;
}

/** A shorter reply may stand in another text by chance. */
const SHORTEST_QUOTE = 12;

/** How many agents may run side by side and still be told from the one before them. */
const MOST_SIBLINGS = 200;

export const quotes = (text: string, reply: string | null): boolean =>
  reply !== null && reply.trim().length >= SHORTEST_QUOTE && text.includes(reply.trim());

class Handoffs {
  readonly found: Delegations = new Map();
  private readonly prompts: Prompts;
  private readonly names: Map<string, string>;
  /** By the receiver's key. Null: whichever agent starts next. */
  private readonly pending = new Map<string | null, Pending>();
  /** The agents that have run under each step, or at the top. */
  private readonly siblings = new Map<Step | null, Step[]>();
  private readonly lastPrompt = new Map<string, Step>();
  private readonly transferredBy = new Map<string, string>();

  constructor(
    steps: readonly Step[],
    private readonly calls: Calls,
    private readonly openings: ReadonlyMap<string, Opening>,
  ) {
    this.prompts = new Prompts(steps);
    this.names = new Map(steps.map(({ agent }) => [agentKey(agent), agent]));
    for (const step of steps) {
      if (step.role === 'agent') this.start(step);
      if (isTurn(step) && !step.turn) {
        // The model went on, so a transfer that it had only asked for did not come about.
        for (const [key, { call }] of this.pending)
          if (call.agent === step.agent && !this.found.has(call)) this.pending.delete(key);
      }
      if (isTurn(step) && step.operation.input.length > 0) this.lastPrompt.set(step.agent, step);
      const call = calls.ofSpan.get(step);
      if (call) this.send(call, step, true);
      for (const asked of calls.replies.get(step)?.calls ?? []) this.send(asked, step, false);
    }
  }

  private send(call: Call, sender: Step, hasSpan: boolean): void {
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
    this.pending.set(key, { call, sender, delegation });
    if (hasSpan && key !== null) this.found.set(call, delegation);
  }

  private start(step: Step): void {
    const { agent, parent, owner, tool, operation } = step;
    const scope = parent?.role === 'agent' || tool ? (tool ?? parent) : owner;
    const earlier = this.siblings.get(scope) ?? [];
    const isTransferred = this.takeTransfer(step);
    const before = isTransferred ? undefined : this.predecessor(step, earlier);
    this.siblings.set(scope, [...earlier.slice(-MOST_SIBLINGS), step]);
    if (isTransferred) return;

    const follows = operation.follows === null ? undefined : this.names.get(agentKey(operation.follows));
    if (before) {
      if (before.agent !== agent) this.passOn(before, step);
    } else if (tool) this.callAsTool(tool, step);
    else if (follows !== undefined && follows !== agent && follows !== owner?.agent)
      this.found.set(step, this.byPrompt(follows, step));
    else if (owner && agentKey(owner.agent) !== agentKey(agent))
      this.found.set(step, { ...this.byPrompt(owner.agent, step), reply: this.prompts.replyOf(step) });
  }

  private takeTransfer(receiver: Step): boolean {
    const key = this.pending.has(agentKey(receiver.agent)) ? agentKey(receiver.agent) : null;
    const { call, sender, delegation } = this.pending.get(key) ?? {};
    if (!call || !sender || !delegation || (key === null && receiver.agent === call.agent)) return false;
    if (receiver.tool && receiver.tool !== sender && receiver.tool !== sender.owner?.tool) return false;

    this.pending.delete(key);
    const { words, ...received } = this.prompts.received(receiver, this.had(delegation.from, receiver)) ?? {};
    Object.assign(delegation, { to: receiver.agent }, received);
    // A filter has put other words in place of the conversation.
    if (delegation.context !== 'shared' && !delegation.text && words) delegation.text = words;
    this.found.set(call, delegation);
    this.transferredBy.set(receiver.agent, delegation.from);
    return true;
  }

  /** The sibling that ended last before it began, if they are a team's turns or its prompt holds that one's reply. */
  private predecessor(step: Step, earlier: readonly Step[]): Step | undefined {
    const endOf = ({ operation }: Step): number => operation.end ?? Infinity;
    const ended = earlier
      .filter((other) => endOf(other) <= step.start + CLOCK_TOLERANCE && other.start < step.start)
      .sort((a, b) => endOf(a) - endOf(b));
    const isInTrace = (other: Step): boolean => other.operation.traceId === step.operation.traceId;
    const team = ended.filter((other) => step.isInTeam && other.isInTeam && isInTrace(other));
    const teammate = this.feeder(step, team);
    // An agent that runs its sub-agents gives each its work, whatever one passes to the next.
    if (teammate || (step.owner && !step.tool)) return teammate;

    const given = this.prompts.givenTo(step);
    const words = lastWordsIn(given);
    const last = ended.findLast((other) => {
      const reply = this.prompts.replyOf(other);
      if (words.some((text) => quotes(text, reply))) return true;
      return isInTrace(other) && given.some(({ text }) => text === reply);
    });
    return last?.agent === step.agent && step.tool ? undefined : last;
  }

  /** The last to end or, of branches that ran side by side, the last whose reply the receiver got. */
  private feeder(receiver: Step, ended: readonly Step[]): Step | undefined {
    const last = ended.at(-1);
    const branches = ended.filter(
      ({ operation }) => last && (operation.end ?? 0) > last.start + CLOCK_TOLERANCE,
    );
    if (branches.length < 2) return last;
    const given = this.prompts.givenTo(receiver);
    const isHeard = (branch: Step): boolean =>
      given.some(({ text }) => quotes(text, this.prompts.replyOf(branch)));
    return branches.findLast(isHeard) ?? last;
  }

  private passOn(sender: Step, receiver: Step): void {
    const [from, to, reply] = [sender.agent, receiver.agent, this.prompts.replyOf(sender)];
    if (this.transferredBy.get(from) === to || /supervisor/i.test(to)) {
      this.transferredBy.delete(from);
      this.found.set(receiver, { from, to, text: reply, context: null, isReturn: true });
      return;
    }
    const delegation = this.byPrompt(from, receiver);
    const isHeard = reply !== null && this.prompts.givenTo(receiver).some(({ text }) => text.includes(reply));
    this.found.set(
      receiver,
      delegation.context === 'shared' && isHeard ? { ...delegation, text: reply } : delegation,
    );
  }

  private callAsTool(tool: Step, receiver: Step): void {
    const call = this.calls.ofSpan.get(tool);
    if (!call) return;
    const isFirst = this.siblings.get(tool)?.length === 1;
    const { prompt } = this.prompts.received(receiver, []) ?? {};
    this.found.set(isFirst ? call : receiver, {
      from: call.agent,
      to: receiver.agent,
      text: call.transfer?.text ?? messageIn(call.args),
      context: call.transfer?.context ?? 'isolated',
      prompt,
      reply: call.result,
    });
  }

  /** No call says what was passed on, so the receiver's own prompt has to. */
  private byPrompt(from: string, receiver: Step): Delegation {
    const received = this.prompts.received(receiver, this.had(from, receiver));
    if (!received) return { from, to: receiver.agent, text: null, context: null };
    const { words, ...rest } = received;
    return { from, to: receiver.agent, text: rest.context === 'shared' ? '' : words, ...rest };
  }

  /** What a sender had been told in the user's role. One without a model of its own has the request. */
  private had(sender: string, { operation }: Step): string[] {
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
  steps: readonly Step[],
  calls: Calls,
  openings: ReadonlyMap<string, Opening>,
): Delegations {
  return new Handoffs(steps, calls, openings).found;
}
