import { asText, fieldsOf } from '@/lib/formats/payload';
import { unlinkedAgents } from '@/lib/formats/spans/gaps';
import { sumTokens } from '@/lib/formats/tokens';
import type { RunEventInput } from '@/lib/model/events';
import type { Finding } from '@/lib/model/run';
import { Calls, type Invocation } from './calls';
import { hasLoneRequest, LONE_REQUEST, receiverIn, tokensInUsage, TRANSFERS } from './conventions';
import type { SessionEvent } from './schema';
import { Steps } from './steps';
import { agentsIn, type Turn, turnsOf, USER, wordsOf } from './turns';
import { isTooShort } from './unseen';

/** A session's events as a run's. */
export class Transcript {
  private readonly written = new Set<RunEventInput>();
  private readonly calls: Calls;
  private readonly steps = new Steps();
  /** Agents that work inside another's call. */
  private readonly called = new Set<string>();
  private readonly state = new Map<string, string>();
  /** Agents that were called as a tool and have not been heard since. */
  private readonly awaited = new Set<string>();
  private readonly unheard = new Set<string>();
  /** By the agent asked for: calls that are not yet known to have led to a transfer. */
  private readonly transferCalls = new Map<unknown, Invocation>();
  /** By agent: its last message, call or transfer. */
  private readonly latest = new Map<string | null, RunEventInput>();
  /** By receiver: the handoffs whose shared context its first reply may disprove. */
  private readonly assumed = new Map<string, Invocation[]>();
  /** The characters that the user has said. */
  private heard = 0;
  private invocation: string | null = null;
  private lastTransfer: { from: string; to: string } | null = null;

  constructor(events: readonly SessionEvent[]) {
    this.calls = new Calls(this.written, agentsIn(events));
    for (const turn of turnsOf(events)) {
      this.awaited.delete(turn.author);
      this.begin(turn);
      this.checkContext(turn);
      const reasoning = this.say(turn);
      this.invoke(turn, reasoning);
      this.writeState(turn);
      this.transfer(turn);
      this.count(turn);
    }
  }

  get events(): RunEventInput[] {
    return [...this.written];
  }

  /** Not the parallel agents that begin a turn: their branches show that no agent's call started them. */
  get unrecordedAgents(): string[] {
    return [...new Set([...this.unheard, ...this.awaited, ...this.possibleAgents.keys()])];
  }

  get findings(): Finding[] {
    return [
      ...unlinkedAgents([...this.steps.unlinked]),
      ...[...this.possibleAgents].map(([tool, { seq, sign }]) => ({
        code: 'hidden_calls',
        message: `${tool} ${sign}.`,
        seq,
      })),
    ];
  }

  /** An AgentTool keeps its events in a session of its own. By tool, the seq of a call. */
  private get possibleAgents(): Map<string, { seq: number; sign: string }> {
    return new Map(
      this.events.flatMap((event, seq) => {
        if (event.type !== 'call') return [];
        const sign = hasLoneRequest(event.args) ? LONE_REQUEST : this.calls.mayBeAgents.get(event);
        return sign ? [[event.tool, { seq, sign }] as const] : [];
      }),
    );
  }

  private begin(turn: Turn): void {
    // An eval set, and older sessions, leave a transfer's action out: the receiver just goes on.
    const asked = this.transferCalls.get(turn.author);
    if (asked?.type === 'call' && asked.succeeded !== false && asked.agent !== turn.author)
      this.handOver(asked.agent, turn.author, asked.time ?? null);
    // A call that never got its answer ends with its invocation.
    if (turn.invocationId !== this.invocation) this.called.clear();
    this.invocation = turn.invocationId;
    if (this.called.size > 0) return;
    const steps = this.steps.next(turn);
    for (const step of steps) this.written.add(step);
    if (steps.length > 0) this.assumed.set(turn.author, steps);
  }

  private checkContext(turn: Turn): void {
    if (turn.author === USER && !turn.isNodeInput && turn.branch === null)
      this.heard += wordsOf(turn).own.length;
    if (!turn.usageMetadata) return;
    for (const handoff of this.assumed.get(turn.author) ?? [])
      if (handoff.type === 'handoff' && handoff.context_assumed && isTooShort(turn, this.heard))
        Object.assign(handoff, { context: null, context_assumed: null });
    this.assumed.delete(turn.author);
  }

  /** Returns the reasoning that no message took. */
  private say(turn: Turn): string {
    const { author, agent, branch, time, inputTranscription: heard, outputTranscription: spoken } = turn;
    const { own, retold, reasoning } = wordsOf(turn);
    if (heard.text) this.written.add({ type: 'message', time, role: 'user', agent, text: heard.text });
    if (retold) this.written.add({ type: 'message', time, role: 'agent', text: retold });
    // An agent called as a tool is handed its task, on its own branch, as if by the user.
    const isTask = author === USER && branch !== null && this.awaited.has(agent ?? '');
    const text = own || spoken.text;
    const hasCalls = turn.content.parts.some(({ functionCall }) => functionCall);
    if (isTask || turn.isNodeInput || !(text || (reasoning && !hasCalls))) return reasoning;
    const role = author === USER && own ? 'user' : 'agent';
    const message: RunEventInput = {
      type: 'message',
      time,
      role,
      agent,
      text: text ?? '',
      ...(reasoning && { reasoning }),
    };
    this.written.add(message);
    if (role === 'agent') this.latest.set(author, message);
    return '';
  }

  private invoke(turn: Turn, reasoning: string): void {
    for (const { functionCall, functionResponse } of turn.content.parts) {
      const event = functionCall && this.calls.call(functionCall, turn);
      if (event) this.latest.set(turn.author, event);
      if (event && reasoning) [event.reasoning, reasoning] = [reasoning, ''];
      if (event?.type === 'handoff') for (const open of [this.awaited, this.called]) open.add(event.to);
      if (event?.type === 'call' && TRANSFERS.includes(event.tool))
        this.transferCalls.set(receiverIn(fieldsOf(event.args)), event);
      if (!functionResponse) continue;
      this.calls.respond(functionResponse, turn);
      this.called.delete(functionResponse.name);
      if (this.awaited.delete(functionResponse.name)) this.unheard.add(functionResponse.name);
    }
  }

  /** A response's tokens go on the last event that its author has made. */
  private count({ author, usageMetadata: usage }: Turn): void {
    const tokens = tokensInUsage(usage);
    const last = this.latest.get(author);
    if (tokens && last) last.tokens = sumTokens(last.tokens, tokens);
  }

  private writeState({ author, actions, time }: Turn): void {
    for (const [key, value] of Object.entries(actions.stateDelta)) {
      const text = asText(value);
      if (author !== USER && this.state.get(key) !== text)
        this.written.add({ type: 'memory', operation: 'write', time, agent: author, key, text });
      this.state.set(key, text);
    }
  }

  private transfer({ author: from, actions: { transferToAgent: to }, time }: Turn): void {
    if (this.lastTransfer?.from !== from) this.lastTransfer = null;
    // A request for confirmation repeats the actions of the responses beside it.
    if (!to || from === USER || this.lastTransfer?.to === to) return;
    this.handOver(from, to, time);
  }

  private handOver(from: string, to: string, time: number | null): void {
    this.lastTransfer = { from, to };
    this.steps.noteTransfer(to);
    const call = this.transferCalls.get(to);
    if (call) this.written.delete(call);
    this.transferCalls.delete(to);
    const handoff: Invocation = {
      type: 'handoff',
      time,
      from,
      to,
      text: '',
      context: 'shared',
      context_assumed: true,
    };
    this.assumed.set(to, [handoff]);
    if (call?.tokens) handoff.tokens = call.tokens;
    this.written.add(handoff);
    this.latest.set(from, handoff);
  }
}
