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
import { answersIn, callOf, textIn } from './calls';
import type { Ranges, Sample } from './sample';

type Compaction = Extract<ThreadStep, { type: 'compaction' }>;

interface Agent {
  thread: Thread;
  /** These wait for the agent's next prompt, which shows what it was really given. */
  spawn?: Spawned;
  compaction?: Compaction;
  /** Its latest reasoning and tokens, until a step carries them. */
  response?: Pick<ThreadStep, 'reasoning' | 'tokens'>;
  lastWords?: string;
}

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

const SUMMARY = '[CONTEXT COMPACTION SUMMARY]';
const BY_SOLVER = "The task's own code started this agent, not a model.";

/** Turns a sample's events into the threads of its agents. */
export class Transcript {
  readonly lead: Thread = { id: 'lead', name: '', steps: [] };
  readonly children: Thread[] = [];
  private readonly root: Span = { type: 'sample', agent: { thread: this.lead } };
  private readonly spans = new Map<unknown, Span>();
  /** A tool's event may name the span outside its own, which began just before it. */
  private toolSpan: Span | undefined;
  private readonly heard = new Set<Fields>();
  private readonly inputs = new Set<string>();
  private request = '';
  private readonly approvals: Map<unknown, Fields[]>;
  private readonly answers: Map<unknown, Fields[]>;
  private readonly withEvents: Set<unknown>;
  private readonly prompts: Map<unknown, Fields[]>;
  /** The calls on which the approvers have yet to decide, each with its span. */
  private readonly undecided = new Map<unknown, unknown>();
  /** A person has typed at the console, and which of its words are theirs is not recorded. */
  private hasTyped = false;

  constructor(private readonly sample: Sample) {
    const { input, events, pool } = sample;
    const decisions = events.filter(({ event, decision }) => event === 'approval' && decision !== 'escalate');
    this.approvals = groupBy(decisions, ({ call }) => fieldsOf(call).id);
    this.answers = groupBy(
      pool.filter(({ role }) => role === 'tool'),
      ({ tool_call_id }) => tool_call_id,
    );
    this.withEvents = new Set(events.filter(({ event }) => event === 'tool').map(({ id }) => id));
    this.prompts = groupBy(
      events.filter(({ event }) => event === 'model'),
      ({ span_id }) => span_id,
    );

    const start = millisecondsOf(events[0]?.timestamp);
    for (const { role, text, images } of messagesIn(input, 'user')) {
      this.inputs.add(text.trim());
      if (role === 'user') this.request = text.trim();
      const said = { type: 'message', role: role === 'tool' ? 'system' : role, text } as const;
      this.lead.steps.push({ ...said, id: 'input', time: start, ...(images.length > 0 && { images }) });
    }
    const before = this.lead.steps.length;
    for (const event of events) this.read(event);
    // A log can be written without its events.
    if (this.lead.steps.length === before) this.readHistory(this.messagesOf(sample.messages));
    this.lead.name ||= 'agent';
  }

  private messagesOf(ranges: unknown): Fields[] {
    return (ranges as Ranges).flatMap(([start, end]) => this.sample.pool.slice(start, end));
  }

  private read(event: Fields): void {
    const time = millisecondsOf(event.timestamp);
    if (event.event === 'span_begin') return this.begin(event, time);
    if (event.event === 'span_end') return this.spans.get(event.id)?.end?.(time);
    const { agent, tool } = this.spans.get(event.span_id) ?? this.root;
    if (!agent) return;
    if (event.event === 'approval' && event.decision !== 'escalate')
      this.undecided.delete(fieldsOf(event.call).id);
    // Meanwhile it is an approver that asks a model, or a person.
    const isDeciding = [...this.undecided.values()].includes(event.span_id);
    if (isDeciding && (event.event === 'model' || event.event === 'input')) return;
    if (event.event === 'tool') this.readTool(agent, event, time);
    else if (event.event === 'input') this.readInput(agent, event, time);
    // What a tool asks of a model is its own business, but for the calls that come of it.
    else if (event.event === 'model' && !tool) this.readModel(agent, event, time);
    else if (event.event === 'sample_limit')
      this.add(agent, { ...notice(asText(event.message)), id: 'limit', time });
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

  private begin({ id, parent_id, type, name }: Fields, time: number): void {
    const parent = this.spans.get(parent_id) ?? this.root;
    const isScoring = type === 'scorer' || type === 'scorers' || type === 'scanner';
    const span: Span = { type, parent, agent: isScoring ? null : parent.agent, tool: parent.tool };
    this.spans.set(id, span);
    if (type === 'tool') this.toolSpan = span.tool = span;
    if (type !== 'agent' || !span.agent) return;

    const [sender, title] = [span.agent, stringOf(name) ?? 'agent'];
    let outer: Span | undefined = parent;
    while (outer && outer.type !== 'agent') outer = outer.parent;
    const isOutermost = !outer && !span.tool;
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
      ...(isOutermost && { hint: BY_SOLVER }),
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

    const agent: Agent = { thread: { id: address, name: title, steps: [] }, spawn };
    this.children.push(agent.thread);
    span.agent = agent;
    span.tool = undefined;
    span.end = (ended) => {
      // "Successfully transferred" is no report: after a handoff, the receiver's own last words are.
      const text = isAsTool && !event?.error ? step?.result : agent.lastWords;
      const hint = stringOf(fieldsOf(event?.error).message);
      sender.thread.steps.push({
        type: 'report',
        id: address,
        time: ended,
        from: address,
        text: text ?? null,
        hint,
      });
    };
  }

  /** An outermost agent is the solver itself, unless it follows another or was given something else than the request. */
  private isLead(span: unknown, name: string): boolean {
    if (this.lead.name ? this.lead.name !== name : this.lead.steps.some(isAgentsOwn)) return false;
    const given = new Set(this.prompts.get(span)?.flatMap(({ input }) => this.messagesOf(input)));
    return given.size === 0 || [...given].some(({ content }) => textIn(content).includes(this.request));
  }

  private readInput(agent: Agent, event: Fields, time: number): void {
    const said = event.outcome ? answersIn(event) : [notice(asText(event.input))];
    this.hasTyped ||= !event.outcome;
    for (const one of said) this.add(agent, { ...one, id: 'answer', time });
  }

  private readTool(agent: Agent, event: Fields, time: number): void {
    const id = stringOf(event.id) ?? 'call';
    const step = { ...callOf(event, event, this.approvals.get(event.id)?.shift()), id, time };
    if (step.tool === 'submit') agent.lastWords = step.result ?? agent.lastWords;
    if (this.toolSpan) this.toolSpan.call ??= { event, step };
    this.add(agent, step);
  }

  private readModel(agent: Agent, { input, message, usage, span_id }: Fields, time: number): void {
    for (const { id } of recordsIn(fieldsOf(message).tool_calls))
      if (this.approvals.get(id)?.length) this.undecided.set(id, span_id);
    const prompt = this.messagesOf(input);
    const { spawn, compaction } = agent;
    const textOf = (messages: Fields[]): string =>
      messages.map(({ content }) => textIn(content)).join('\n\n');
    if (spawn && prompt.length > 0) spawn.prompt = textOf(prompt);
    const summaries = compaction ? prompt.filter(({ content }) => textIn(content).startsWith(SUMMARY)) : [];
    if (compaction) {
      // A provider's own summary cannot be read.
      const isOpaque = prompt.some(({ content }) => recordsIn(content).some(({ type }) => type === 'data'));
      compaction.text = isOpaque || prompt.length === 0 ? null : textOf(summaries);
      compaction.attachment = textOf(prompt.filter((one) => !summaries.includes(one))) || null;
    }
    agent.spawn = agent.compaction = undefined;
    for (const summary of summaries) this.heard.add(summary);
    for (const one of prompt) this.hear(agent, one, time);
    this.respond(agent, fieldsOf(message), fieldsOf(usage), time);
  }

  /** Solvers write in the user's role too, so only the sample's input and an operator are the user. */
  private hear(agent: Agent, message: Fields, time: number): void {
    const { role, source, content } = message;
    if (this.heard.size === this.heard.add(message).size || (role !== 'user' && role !== 'system')) return;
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
    for (const call of recordsIn(message.tool_calls).filter(({ id }) => !this.withEvents.has(id))) {
      const step = callOf(call, this.answers.get(call.id)?.shift(), this.approvals.get(call.id)?.shift());
      this.add(agent, { ...step, id: stringOf(call.id) ?? 'call', time });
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
