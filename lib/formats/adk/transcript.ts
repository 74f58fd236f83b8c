import { asText } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import type { RunEventInput } from '@/lib/model/events';
import { Calls, type Invocation } from './calls';
import { receiverIn, TRANSFER } from './conventions';
import type { SessionEvent } from './schema';
import { agentsIn, type Turn, turnsOf, USER, wordsOf } from './turns';

/** A session's events as a run's. */
export class Transcript {
  private readonly written = new Set<RunEventInput>();
  private readonly calls: Calls;
  private readonly state = new Map<string, string>();
  /** Agents that were called as a tool and have not been heard since. */
  private readonly awaited = new Set<string>();
  private readonly unheard = new Set<string>();
  /** By the agent asked for: calls that are not yet known to have led to a transfer. */
  private readonly transferCalls = new Map<unknown, Invocation>();
  private lastTransfer: { from: string; to: string } | null = null;

  constructor(events: readonly SessionEvent[]) {
    this.calls = new Calls(this.written, agentsIn(events));
    for (const turn of turnsOf(events)) {
      this.awaited.delete(turn.author);
      this.say(turn);
      this.invoke(turn);
      this.writeState(turn);
      this.transfer(turn);
    }
  }

  get events(): RunEventInput[] {
    return [...this.written];
  }

  get unrecordedAgents(): string[] {
    return [...new Set([...this.unheard, ...this.awaited])];
  }

  private say(turn: Turn): void {
    const { author, agent, branch, time } = turn;
    const { own, retold } = wordsOf(turn);
    if (retold) this.written.add({ type: 'message', time, role: 'agent', text: retold });
    // An agent called as a tool is handed its task, on its own branch, as if by the user.
    const isTask = author === USER && branch !== null && this.awaited.has(agent ?? '');
    if (own && !isTask)
      this.written.add({ type: 'message', time, role: author === USER ? 'user' : 'agent', agent, text: own });
  }

  private invoke(turn: Turn): void {
    for (const { functionCall, functionResponse } of turn.content.parts) {
      const event = functionCall && this.calls.call(functionCall, turn);
      if (event?.type === 'handoff') this.awaited.add(event.to);
      if (event?.type === 'call' && event.tool === TRANSFER && isRecord(event.args))
        this.transferCalls.set(receiverIn(event.args), event);
      if (!functionResponse) continue;
      this.calls.respond(functionResponse, turn);
      if (this.awaited.delete(functionResponse.name)) this.unheard.add(functionResponse.name);
    }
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
    this.lastTransfer = { from, to };
    const call = this.transferCalls.get(to);
    if (call) this.written.delete(call);
    this.transferCalls.delete(to);
    this.written.add({ type: 'handoff', time, from, to, text: '', context: 'shared' });
  }
}
