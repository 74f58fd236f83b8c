import { messagesIn } from '@/lib/formats/chat/messages';
import { asText, type Fields, fieldsOf, recordsIn, stringOf, wholeOf } from '@/lib/formats/payload';
import {
  type Called,
  isAgentsOwn,
  notice,
  type Said,
  type Spawned,
  type ThreadStep,
  type Thread,
  withResponse,
} from '@/lib/formats/threads/thread';
import { millisecondsOf } from '@/lib/formats/time';
import { groupBy } from '@/lib/text/order';
import { type Agent, type Report, settle } from './agent';
import { answersIn, callOf, textIn } from './calls';
import { type Lookups, lookupsOf } from './lookups';
import type { Sample } from './sample';
import { concurrentAgents, isScoring } from './spans';

interface Span {
  type: unknown;
  parent?: Span;
  /** Null: a scorer's work, which is no part of the run. */
  agent: Agent | null;
  /** The nearest tool's span within the agent's, and on that span its call. */
  tool?: Span;
  call?: { event: Fields; step: ThreadStep & Called };
  /** Of an agent's span: the report with which it ends. */
  end?: (time: number) => void;
}

/** These are checked when a response arrives, before its calls are run. */
const SPENDING_LIMIT = /^(?:token|cost|turn)$/;
const BY_SOLVER = "The task's own code started this agent, not a model.";

/** Turns a sample's events into the threads of its agents. */
export class Transcript {
  readonly lead: Thread = { id: 'lead', name: '', steps: [] };
  readonly children: Thread[] = [];
  private readonly root: Span = { type: 'sample', agent: { thread: this.lead } };
  private readonly spans = new Map<unknown, Span>();
  /** A tool's event may name the span outside its own, which began just before it. */
  private toolSpan: Span | undefined;
  /** How often each message has stood in one prompt. A log keeps one copy of messages with the same words. */
  private readonly heard = new Map<Fields, number>();
  private readonly inputs = new Set<string>();
  private readonly lookups: Lookups;
  private readonly concurrent: Set<unknown>;
  private readonly prompts: Map<unknown, Fields[]>;
  /** A person has typed at the console, and which of its words are theirs is not recorded. */
  private hasTyped = false;

  constructor(sample: Sample) {
    const { input, events } = sample;
    this.lookups = lookupsOf(sample);
    this.concurrent = concurrentAgents(events);
    this.prompts = groupBy(
      events.filter(({ event }) => event === 'model'),
      ({ span_id }) => span_id,
    );

    const start = millisecondsOf(events[0]?.timestamp);
    for (const { role, text, images } of messagesIn(input, 'user')) {
      this.inputs.add(text.trim());
      const said = { type: 'message', role: role === 'tool' ? 'system' : role, text } as const;
      this.lead.steps.push({ ...said, id: 'input', time: start, ...(images.length > 0 && { images }) });
    }
    const before = this.lead.steps.length;
    for (const event of events) this.read(event);
    // A log can be written without its events.
    if (this.lead.steps.length === before) this.readHistory(this.lookups.messagesOf(sample.messages));
    this.lead.name ||= 'agent';
  }

  private read(event: Fields): void {
    const time = millisecondsOf(event.timestamp);
    if (event.event === 'span_begin') return this.begin(event, time);
    if (event.event === 'span_end') return this.spans.get(event.id)?.end?.(time);
    const { agent, tool } = this.spans.get(event.span_id) ?? this.root;
    if (!agent) return;
    if (event.event === 'tool') this.readTool(agent, event, time);
    else if (event.event === 'input') this.readInput(agent, event, time);
    // What a tool asks of a model is its own business, but for the calls that come of it.
    else if (event.event === 'model' && !tool) this.readModel(agent, event, time);
    else if (event.event === 'sample_limit') this.readLimit(agent, event, time);
    else if (event.event === 'compaction')
      this.add(
        agent,
        (agent.compaction = { type: 'compaction', id: 'compaction', time, context: 'isolated' }),
      );
  }

  private add(agent: Agent, step: ThreadStep): void {
    if (step.type === 'call' && this.hasTyped) step.may_have_asked = true;
    agent.thread.steps.push(...withResponse([step], agent.response ?? {}));
    if (step.reasoning ?? step.tokens) agent.response = undefined;
  }

  private begin({ id, parent_id, type, name, hint }: Fields, time: number): void {
    const parent = this.spans.get(parent_id) ?? this.root;
    const span: Span = { type, parent, agent: isScoring(type) ? null : parent.agent, tool: parent.tool };
    this.spans.set(id, span);
    if (type === 'tool') this.toolSpan = span.tool = span;
    if (type !== 'agent' || !span.agent) return;

    const [sender, title] = [span.agent, stringOf(name) ?? 'agent'];
    let outer: Span | undefined = parent;
    while (outer && outer.type !== 'agent') outer = outer.parent;
    const isOutermost = !outer && !span.tool && !hint;
    if (isOutermost && this.isLead(id, title)) return void (this.lead.name = title);
    if (isOutermost) this.lead.name ||= 'solver';

    const { event, step } = span.tool?.call ?? {};
    const isHandoff = span.tool?.parent?.type === 'handoff';
    const { input, ...others } = fieldsOf(step?.args);
    // Where a tool's own code runs an agent, the call stays a call, and only the prompt shows what was passed on.
    const isAsTool = !isHandoff && typeof input === 'string' && span.parent === span.tool;
    const address = `agent ${this.children.length + 1}`;
    const spawn: ThreadStep & Spawned = {
      type: 'spawn',
      id: `${address}:delegation`,
      time,
      addresses: [address],
      name: title,
      hint: isOutermost ? BY_SOLVER : stringOf(hint),
    };
    const at = step && (isHandoff || isAsTool) ? sender.thread.steps.lastIndexOf(step) : -1;
    if (step && at >= 0) {
      const extra = Object.keys(others).length > 0 ? asText(others) : '';
      const text = [stringOf(input), extra].filter(Boolean).join('\n');
      const { id, reasoning, tokens } = step;
      sender.thread.steps[at] = Object.assign(spawn, {
        id,
        text,
        reasoning,
        tokens,
        context: isHandoff ? 'shared' : 'isolated',
      });
    } else this.add(sender, spawn);

    const agent: Agent = { thread: { id: address, name: title, steps: [] }, spawn, prompt: sender.prompt };
    this.children.push(agent.thread);
    span.agent = agent;
    span.tool = undefined;
    // An exception ends the sample, and nothing is returned.
    if (event?.failed) return;
    span.end = (ended) => {
      // "Successfully transferred" is no report: after a handoff, the receiver's own last words are.
      const text = (isAsTool && !event?.error ? step?.result : agent.lastWords) ?? null;
      const hint = stringOf(fieldsOf(event?.error).message);
      const report: Report = { type: 'report', id: address, time: ended, from: address, text, hint };
      sender.thread.steps.push(report);
      if (isHandoff && !spawn.text) (sender.reports ??= []).push(report);
    };
  }

  /** An outermost agent is the solver itself, unless it follows or runs beside another, or was not given the request. */
  private isLead(span: unknown, name: string): boolean {
    if (this.concurrent.has(span)) return false;
    if (this.lead.name ? this.lead.name !== name : this.lead.steps.some(isAgentsOwn)) return false;
    const given = new Set(this.prompts.get(span)?.flatMap(({ input }) => this.lookups.messagesOf(input)));
    return (
      given.size === 0 || [...given].some(({ content }) => textIn(content).includes(this.lookups.request))
    );
  }

  private readLimit(agent: Agent, { type, message }: Fields, time: number): void {
    if (SPENDING_LIMIT.test(asText(type))) for (const call of agent.unanswered ?? []) call.succeeded = false;
    this.add(agent, { ...notice(asText(message)), id: 'limit', time });
  }

  private readInput(agent: Agent, event: Fields, time: number): void {
    const said = event.outcome ? answersIn(event) : [notice(asText(event.input))];
    this.hasTyped ||= !event.outcome;
    for (const one of said) this.add(agent, { ...one, id: 'answer', time });
  }

  private readTool(agent: Agent, event: Fields, time: number): void {
    const id = stringOf(event.id) ?? 'call';
    const step = { ...callOf(event, event, this.lookups.decided.get(event.id)?.shift()), id, time };
    if (step.tool === 'submit') agent.lastWords = step.result ?? agent.lastWords;
    if (this.toolSpan) this.toolSpan.call ??= { event, step };
    this.add(agent, step);
  }

  private readModel(agent: Agent, { input, message, usage, by }: Fields, time: number): void {
    const prompt = this.lookups.messagesOf(input);
    const { steps } = agent.thread;
    const [first, own] = [steps.length, by ? { thread: agent.thread } : agent];
    for (const summary of settle(own, prompt)) this.heard.set(summary, Infinity);
    const counts = new Map<Fields, number>();
    for (const one of prompt) {
      const count = (counts.get(one) ?? 0) + 1;
      counts.set(one, count);
      if (count <= (this.heard.get(one) ?? 0)) continue;
      this.heard.set(one, count);
      this.hear(own, one, time);
    }
    agent.unanswered = [];
    this.respond(own, fieldsOf(message), fieldsOf(usage), time);
    if (by) for (const step of steps.slice(first)) step.by = asText(by);
  }

  /** Solvers write in the user's role too, so only the sample's input and an operator are the user. */
  private hear(agent: Agent, message: Fields, time: number): void {
    const { role, source, content } = message;
    if (role !== 'user' && role !== 'system') return;
    const text = textIn(content).trim();
    if (!text || this.inputs.has(text)) return;
    const isLead = agent.thread === this.lead;
    // To a sub-agent, its brief comes as `input`.
    const isUser = source === 'operator' || (source === 'input' && role === 'user' && !isLead);
    const kind = source === 'operator' && !isLead ? 'queued' : undefined;
    const said: Said = isUser ? { type: 'message', role: 'user', text, ...(kind && { kind }) } : notice(text);
    this.add(agent, { ...said, id: isUser ? 'user' : 'system', time });
  }

  private respond(agent: Agent, message: Fields, usage: Fields, time: number): void {
    const [{ text = '', reasoning = '' } = {}] = messagesIn(
      { role: 'assistant', content: message.content },
      'agent',
    );
    const tokens = {
      input: wholeOf(usage.input_tokens),
      output: wholeOf(usage.output_tokens),
      cache_read: wholeOf(usage.input_tokens_cache_read),
      cache_write: wholeOf(usage.input_tokens_cache_write),
    };
    agent.response = { reasoning, tokens: tokens.output === null ? null : tokens };
    if (text.trim()) {
      agent.lastWords = text;
      this.add(agent, { type: 'message', id: 'reply', time, role: 'agent', text });
    }
    // An agent behind a bridge runs its own tools, so they have no events.
    for (const call of recordsIn(message.tool_calls).filter(({ id }) => !this.lookups.withEvents.has(id))) {
      const step = callOf(
        call,
        this.lookups.answers.get(call.id)?.shift(),
        this.lookups.decided.get(call.id)?.shift(),
      );
      const placed = { ...step, id: stringOf(call.id) ?? 'call', time };
      if (step.result === null) agent.unanswered?.push(placed);
      this.add(agent, placed);
    }
  }

  private readHistory(messages: readonly Fields[]): void {
    const agent: Agent = { thread: this.lead };
    for (const message of messages) {
      if (message.role === 'assistant' && message.source !== 'input') this.respond(agent, message, {}, NaN);
      else this.hear(agent, message, NaN);
    }
  }
}
