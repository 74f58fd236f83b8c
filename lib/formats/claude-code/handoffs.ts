import { decoded, fieldsOf } from '@/lib/formats/payload';
import type { RunEventInput } from '@/lib/model/events';
import type { Agent, Agents } from './agents';
import type { Result } from './results';
import { blocksOf, type ToolUse } from './schema';
import { isDelegating, openingOf, type Timeline } from './timeline';
import { inFirstTag, inTag, withoutInjected } from './words';

type Handoff = Extract<RunEventInput, { type: 'handoff' }>;

const DEFAULT_TYPE = 'general-purpose';

const stringOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Teammates exchange JSON about idling, shutting down and the like. */
export function isLifecycle(text: string): boolean {
  return typeof fieldsOf(decoded(text)).type === 'string';
}

/** Reads delegations, follow-ups and reports from the calls and notices that carry them. */
export class Handoffs {
  /** By the id of a call that starts or resumes an agent. */
  private readonly receivers = new Map<string, Agent>();
  private readonly refusedNames = new Map<string, string>();

  constructor(
    private readonly agents: Agents,
    private readonly timeline: Timeline,
  ) {}

  receiverOf(callId: string): Agent | undefined {
    return this.receivers.get(callId);
  }

  /** The handoffs that a call makes. With none, it is an ordinary call. */
  ofCall(sender: Agent, call: ToolUse): Handoff[] {
    const result = this.timeline.results.get(call.id);
    if (call.name === 'SendMessage') return result?.failed ? [] : this.send(sender, call, result);
    const hasStarted = this.timeline.threads.has(call.id);
    if (!isDelegating(call) && !hasStarted) return [];
    const isRefused = result?.failed === true && !hasStarted;

    const resumed = stringOf(call.input.resume);
    if (!resumed) return this.delegate(sender, call, result, isRefused);
    if (isRefused) return [];
    const receiver = this.agents.findOrAdd(resumed);
    this.receivers.set(call.id, receiver);
    return [this.instruct(sender, receiver, call.id, stringOf(call.input.prompt))];
  }

  private delegate(sender: Agent, call: ToolUse, result: Result | undefined, isRefused: boolean): Handoff[] {
    const { id, input } = call;
    const threads = this.timeline.threads.get(id) ?? [];
    const asked = stringOf(input.subagent_type ?? input.skill);
    // A call that will be refused holds its name until then, as it did while the file ended there.
    const name = this.agents.reserve(stringOf(input.name) || asked || DEFAULT_TYPE);
    if (isRefused) {
      this.refusedNames.set(id, name);
      return [];
    }
    const receiver = this.agents.start(name, sender, [
      result?.outcome.name ?? stringOf(input.name),
      result?.outcome.agentId,
      ...threads.map(({ agentId }) => agentId),
    ]);
    receiver.mode = stringOf(input.mode);
    this.receivers.set(id, receiver);
    const type = asked || threads.find(({ agentType }) => agentType)?.agentType || DEFAULT_TYPE;
    const isFork = type === 'fork' || threads.some((thread) => thread.isFork);
    const brief = stringOf(input.prompt) ?? threads.map(openingOf).find(Boolean);
    return [
      {
        ...this.instruct(sender, receiver, id, brief),
        kind: 'delegation',
        to_type: type,
        context: isFork ? 'shared' : 'isolated',
        hint: this.timeline.implied.has(id)
          ? "The call that started this agent is not recorded. The brief is from the agent's own file, and the lead is assumed to have sent it."
          : null,
      },
    ];
  }

  private send(sender: Agent, { id, input }: ToolUse, result: Result | undefined): Handoff[] {
    const text = stringOf(input.message ?? input.content);
    const type = input.type ?? 'message';
    if (text === undefined || isLifecycle(text) || (type !== 'message' && type !== 'broadcast')) return [];
    const to = stringOf(input.to ?? input.recipient);
    const isBroadcast = to === '*' || type === 'broadcast';
    const addresses = isBroadcast ? (result?.outcome.recipients ?? []) : to ? [to] : [];
    return (
      [...new Set(addresses.map((address) => this.agents.findOrAdd(address)))]
        // What goes to the lead is a report, and is taken from where it arrives.
        .filter((receiver) => receiver !== this.agents.lead)
        .map((receiver, index) => this.instruct(sender, receiver, index > 0 ? `${id}:${index}` : id, text))
    );
  }

  private instruct(sender: Agent, receiver: Agent, id: string, text: string | undefined): Handoff {
    receiver.owes = id;
    if (text) receiver.briefs.push(text.trim());
    return {
      type: 'handoff',
      id,
      kind: 'message',
      from: sender.name,
      to: receiver.name,
      text,
      context: 'isolated',
    };
  }

  /** The report in a call's result, if it has one. */
  ofResult(caller: Agent, { id, name }: ToolUse, { failed, outcome, content, text }: Result): Handoff[] {
    this.agents.release(this.refusedNames.get(id) ?? '');
    if (name === 'TaskOutput' && outcome.task?.status === 'completed')
      return this.report(
        this.agents.find(outcome.task.task_id),
        caller,
        outcome.task.result ?? inTag(text, 'output'),
      );

    const isRunning = outcome.status
      ? outcome.status.endsWith('_launched') || outcome.status === 'teammate_spawned'
      : /^(?:Async agent launched|Spawned successfully)/.test(text);
    if (isRunning) return [];
    // The harness ends the report with the agent's id and usage.
    const report = blocksOf(content)
      .flatMap((block) => (block.type === 'text' && !block.text.startsWith('agentId: ') ? block.text : []))
      .join('\n');
    const said = failed ? undefined : withoutInjected(report).text;
    return this.report(
      this.receivers.get(id),
      caller,
      said,
      outcome.totalToolUseCount,
      failed ? text : undefined,
    );
  }

  /** A background agent's report. Shell jobs notify in the same way, and give none. */
  ofNotification(receiver: Agent, text: string): Handoff[] {
    const status = inFirstTag(text, 'status');
    if (!status) return [];
    const agent =
      this.agents.find(inFirstTag(text, 'task-id')) ??
      this.receivers.get(inFirstTag(text, 'tool-use-id') ?? '');
    const calls = /tool_uses(?:>|: )(\d+)/.exec(text.slice(text.lastIndexOf('<usage>')))?.[1];
    const failure = status === 'completed' ? undefined : (inFirstTag(text, 'summary') ?? status);
    return this.report(agent, receiver, inTag(text, 'result'), calls ? Number(calls) : undefined, failure);
  }

  /** One report may arrive in several ways, and counts once. */
  private report(
    agent: Agent | undefined,
    to: Agent,
    text?: string,
    calls?: number,
    hint?: string,
  ): Handoff[] {
    if (!agent?.owes) return [];
    const id = `${agent.owes}:return`;
    agent.owes = undefined;
    if (calls !== undefined) agent.reportedCalls = (agent.reportedCalls ?? 0) + calls;
    return [{ type: 'handoff', id, kind: 'return', from: agent.name, to: to.name, text, hint }];
  }

  /** A teammate's message, as it arrived. Where the sender's own call is recorded, that gave the handoff. */
  ofTeammate(receiver: Agent, from: string, text: string, id: string): Handoff[] {
    const sender = this.agents.findOrAdd(from);
    if (sender === receiver || receiver.briefs.includes(text)) return [];
    const kind = receiver === sender.parent ? 'return' : 'message';
    return [{ type: 'handoff', id, kind, from: sender.name, to: receiver.name, text }];
  }
}
