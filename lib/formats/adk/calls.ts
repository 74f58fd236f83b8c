import { resultOf } from '@/lib/formats/chat/results';
import { decoded, fieldsOf, stringOf, textOf, unwrapped } from '@/lib/formats/payload';
import type { RunEventInput } from '@/lib/model/events';
import { type FunctionCall, functionCallSchema, type FunctionResponse } from './schema';
import { type Turn, USER } from './turns';
import { signOfAgent } from './unseen';

const CONFIRMATION = 'adk_request_confirmation';
/** Asks the client to sign in. The tool that needed it answers again afterwards. */
const SIGN_IN = 'adk_request_credential';
const QUESTION = 'adk_request_input';

/** What a function call becomes: a call or, if it names an agent, a delegation. */
export type Invocation = Extract<RunEventInput, { type: 'call' | 'handoff' }>;

/** ADK's web client wraps the answer in a string of JSON. */
function isConfirmed(response: Record<string, unknown>): boolean {
  const answer = 'response' in response ? decoded(response.response) : response;
  return fieldsOf(answer).confirmed === true;
}

/** Joins each function call with its confirmation and its responses, which are events apart. */
export class Calls {
  /** The calls whose answers may be an agent's, each with the sign of that. */
  readonly mayBeAgents = new Map<RunEventInput, string>();
  private readonly byId = new Map<string, Invocation>();
  /** By tool, in order: a call need not have an id. */
  private readonly withoutId = new Map<string, Invocation[]>();
  private readonly longRunning = new Set<string | null>();
  private readonly questions = new Map<string | null, { call: FunctionCall; hint: string | null }>();

  /** `events` is in order of insertion. It is a set so that a call can move to where it ran. */
  constructor(
    private readonly events: Set<RunEventInput>,
    private readonly agents: ReadonlySet<string>,
  ) {}

  /** Returns the new event, unless the call is one of ADK's own. */
  call(call: FunctionCall, turn: Turn): Invocation | null {
    const { author: agent, time, longRunningToolIds } = turn;
    if (call.name === CONFIRMATION) this.ask(call, turn);
    if (call.name === QUESTION)
      this.events.add({ type: 'message', time, role: 'agent', agent, text: textOf(call.args.message) ?? '' });
    if (call.id !== null && longRunningToolIds?.includes(call.id)) this.longRunning.add(call.id);
    else this.longRunning.delete(call.id);
    return [CONFIRMATION, SIGN_IN, QUESTION].includes(call.name) ? null : this.open(call, turn);
  }

  respond(response: FunctionResponse, turn: Turn): void {
    const { author, agent, time } = turn;
    if (response.name === CONFIRMATION) this.answer(response, turn);
    else if (response.name === QUESTION && author === USER) {
      const text = unwrapped(response.response, 'result' in response.response ? 'result' : 'response');
      this.events.add({ type: 'message', time, role: 'user', kind: 'answer', agent, text });
    } else if (response.name !== SIGN_IN && response.name !== QUESTION) this.close(response, turn);
  }

  private open({ id, name, args }: FunctionCall, { author, time }: Turn): Invocation {
    const event: Invocation =
      this.agents.has(name) && name !== author
        ? {
            type: 'handoff',
            time,
            from: author,
            to: name,
            text: unwrapped(args, 'request'),
            context: 'isolated',
          }
        : { type: 'call', time, agent: author, tool: name, args };
    this.events.add(event);
    if (id) this.byId.set(id, event);
    else if (!this.withoutId.get(name)?.push(event)) this.withoutId.set(name, [event]);
    return event;
  }

  private close({ id, name, response }: FunctionResponse, turn: Turn): void {
    const event = this.byId.get(id ?? '') ?? this.withoutId.get(name)?.shift();
    const { time } = turn;
    const result = unwrapped(response, 'result');
    const { requestedToolConfirmations: confirmations, requestedAuthConfigs: signIns } = turn.actions;
    const isWaiting = id !== null && (Object.hasOwn(confirmations, id) || Object.hasOwn(signIns, id));
    const reported = !isWaiting && resultOf(response, name).succeeded;
    // The tool itself only says that it has begun. The client brings the outcome, perhaps a person's decision.
    const isLongRunning = this.longRunning.has(id);
    const isOutcome = isLongRunning && turn.author === USER;
    const succeeded = isLongRunning && !isOutcome && reported ? null : reported;
    if (!event) {
      // A session may be fetched without its oldest events.
      this.events.add({ type: 'call', time, agent: turn.agent ?? USER, tool: name, result, succeeded });
    } else if (event.type === 'call') {
      const sign = event.gate || isLongRunning ? null : signOfAgent(event.args, { id, name, response }, turn);
      if (sign) this.mayBeAgents.set(event, sign);
      const isLate = isOutcome || (event.succeeded === false && typeof event.result === 'string');
      Object.assign(event, { result, succeeded }, isOutcome && { may_have_asked: true });
      if ((event.gate || isLate) && !isWaiting) this.postpone(event, time);
    } else if (!isWaiting) {
      const { from, to, context } = event;
      this.events.add({ type: 'handoff', kind: 'return', time, from: to, to: from, text: result, context });
    }
  }

  private ask({ id, args }: FunctionCall, turn: Turn): void {
    const { data: call } = functionCallSchema.safeParse(args.originalFunctionCall);
    if (!call) return;
    const hint = stringOf(fieldsOf(args.toolConfirmation).hint);
    this.questions.set(id, { call, hint });
    const event = this.byId.get(call.id ?? '') ?? this.open(call, turn);
    if (event.type !== 'call') return;
    event.gate = { verdict: 'confirm', by: 'ADK', reason: hint };
    event.succeeded = false;
  }

  private answer({ id, response }: FunctionResponse, { author, agent, time }: Turn): void {
    const question = this.questions.get(id);
    if (!question || author !== USER) return;
    this.questions.delete(id);
    const { call, hint } = question;
    const granted = isConfirmed(response);
    const event = this.byId.get(call.id ?? '');
    const asker = event?.type === 'call' ? event.agent : (event?.from ?? agent);
    this.events.add({
      type: 'approval',
      time,
      agent: asker,
      tool: call.name,
      args: call.args,
      granted,
      id,
      text: hint,
    });
    if (event?.type !== 'call' || !event.gate) return;
    event.gate.consent = granted ? 'user' : 'declined';
    if (granted) Object.assign(event, { approval: id, result: null, succeeded: null });
    this.postpone(event, time);
  }

  /** A call that waited stands after its approval, which it would otherwise leave unspent for a later call. */
  private postpone(event: Invocation, time: number | null): void {
    this.events.delete(event);
    this.events.add(Object.assign(event, { time }));
  }
}
