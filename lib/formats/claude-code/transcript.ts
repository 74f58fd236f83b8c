import type { Image, RunEventInput, Tokens } from '@/lib/model/events';
import { type Agent, Agents, modeOf } from './agents';
import { Handoffs, isLifecycle } from './handoffs';
import { gateOf, mayHaveAsked, wordsOfResult } from './results';
import {
  type AssistantEntry,
  blocksIn,
  blocksOf,
  type Content,
  textOf,
  type ToolUse,
  type UserEntry,
} from './schema';
import type { TimelineStep, Timeline } from './timeline';
import { tokensByResponse } from './usage';
import { type Words, wordsOfAttachment, wordsOfUser } from './words';

interface TranscriptContext {
  cwd: string | undefined;
  /** Failed calls before which a hook ran. */
  hooked: ReadonlySet<string>;
  /** By uuid, the records that other runs show, each with its session. */
  holders: ReadonlyMap<string | null, string>;
}

function imagesIn(content: Content | null | undefined): Image[] | undefined {
  const images = blocksOf(content).flatMap((block) =>
    block.type === 'image'
      ? { media_type: block.source?.media_type ?? 'image/*', data: block.source?.data ?? null }
      : [],
  );
  return images.length > 0 ? images : undefined;
}

/** Turns a session's records into events. */
export class Transcript {
  readonly events: RunEventInput[] = [];
  readonly agents = new Agents();
  /** The seqs of commands such as /clear, which Claude Code answers itself. */
  readonly localCommands = new Set<number>();
  /** The sessions that show its inherited work, and null for what is shown here. */
  readonly inheritedIn = new Set<string | null>();
  private readonly handoffs: Handoffs;
  private readonly tokens: Map<string | undefined, Tokens>;
  private readonly calls = new Map<string, ToolUse>();
  private readonly ids = new Set<string>();
  /** The records that warn the model of a local command. */
  private readonly caveats = new Set<string | undefined>();
  /** The seq of each slash command, by its record. */
  private readonly commands = new Map<string | undefined, number>();
  /** The seq of the user's latest turn, by the record that it follows. */
  private readonly turns = new Map<string | undefined, number>();
  private readonly start: number;

  constructor(
    private readonly timeline: Timeline,
    private readonly context: TranscriptContext,
  ) {
    const { steps } = timeline;
    this.handoffs = new Handoffs(this.agents, timeline);
    this.tokens = tokensByResponse(steps.map(({ entry }) => entry));
    this.start = steps.find(({ time }) => !Number.isNaN(time))?.time ?? NaN;
    for (const step of steps) this.read(step);
  }

  private read(step: TimelineStep): void {
    const { entry } = step;
    const agent = step.agent === null ? this.agents.lead : this.handoffs.receiverOf(step.agent);
    if (!agent) return;
    if ('permissionMode' in entry && entry.permissionMode) agent.mode = entry.permissionMode;
    if (entry.type === 'assistant') this.readResponse(step, agent, entry);
    else if (entry.type === 'user') this.readUser(step, agent, entry);
    else if (entry.type === 'attachment') {
      const { attachment, uuid } = entry;
      const images = attachment.type === 'queued_command' ? imagesIn(attachment.prompt) : undefined;
      this.hear(step, agent, uuid, wordsOfAttachment(attachment), images);
    }
  }

  /** A fork keeps what was said before it, since limits stated there still hold. What was done counts once. */
  private add(step: TimelineStep, event: RunEventInput): void {
    const holder = this.context.holders.get(step.inherited);
    const isSaid = event.type === 'message' || (event.type === 'handoff' && event.kind === 'compaction');
    if (step.inherited && !isSaid) this.inheritedIn.add(holder ?? null);
    if (holder) {
      if (!isSaid || step.agent !== null) return;
      delete event.tokens;
    }
    if (this.ids.size === this.ids.add(event.id ?? '').size) return;
    const time = (step.time - this.start) / 1000;
    this.events.push({ ...event, time: Number.isNaN(time) ? null : time });
  }

  private readResponse(
    step: TimelineStep,
    agent: Agent,
    { uuid, message, isApiErrorMessage }: AssistantEntry,
  ): void {
    agent.isRecorded = true;
    const role = isApiErrorMessage || message.model === '<synthetic>' ? 'system' : 'agent';
    const response = message.id ?? uuid;
    let texts = 0;
    for (const block of blocksOf(message.content)) {
      if (block.type === 'thinking' && block.thinking) agent.reasoning.push(block.thinking);
      let events: RunEventInput[] = [];
      if (block.type === 'tool_use' && !this.calls.has(block.id)) events = this.call(agent, block);
      if (block.type === 'text' && block.text.trim()) {
        const id = texts++ > 0 ? `${uuid}:${texts - 1}` : uuid;
        events = [{ type: 'message', id, role, agent: agent.name, text: block.text.trim() }];
      }
      for (const event of events) {
        const reasoning = agent.reasoning.splice(0).join('\n\n');
        const tokens = this.tokens.get(response);
        this.tokens.delete(response);
        this.add(step, { ...event, ...(reasoning && { reasoning }), ...(tokens && { tokens }) });
      }
    }
  }

  private call(agent: Agent, call: ToolUse): RunEventInput[] {
    const { id, name: tool, input: args } = call;
    this.calls.set(id, call);
    agent.calls++;
    const handoffs = this.handoffs.ofCall(agent, call);
    if (handoffs.length > 0) return handoffs;
    const result = this.timeline.results.get(id);
    const images = imagesIn(result?.content);
    return [
      {
        type: 'call',
        id,
        agent: agent.name,
        tool,
        args,
        result: result?.text,
        succeeded: result && !result.failed,
        gate: result && gateOf(tool, result, this.context.hooked.has(id)),
        may_have_asked: mayHaveAsked(call, modeOf(agent), this.context.cwd),
        ...(images && { images }),
      },
    ];
  }

  private readUser(step: TimelineStep, agent: Agent, entry: UserEntry): void {
    const { uuid, parentUuid, message } = entry;
    const { name } = agent;
    if (entry.isCompactSummary) {
      const text = textOf(message.content);
      return this.add(step, {
        type: 'handoff',
        id: uuid,
        kind: 'compaction',
        from: name,
        to: name,
        text,
        context: 'isolated',
      });
    }

    const answers = blocksIn(entry, 'tool_result').flatMap(({ tool_use_id: id }) => {
      const [call, result] = [this.calls.get(id), this.timeline.results.get(id)];
      if (!call || !result) return [];
      for (const report of this.handoffs.ofResult(agent, call, result)) this.add(step, report);
      // The user picks the next mode in the same prompt, and the record has it only with their next message.
      if (!result.failed && /^(?:Enter|Exit)PlanMode$/.test(call.name)) agent.mode = 'plan';
      return wordsOfResult(call, result);
    });

    const command = this.commands.get(parentUuid);
    const words = wordsOfUser(entry, command !== undefined);
    if (words[0]?.text.startsWith('<local-command-caveat>')) this.caveats.add(uuid);
    if (command !== undefined && words[0]?.text.startsWith('<local-command-std'))
      this.localCommands.add(command);
    const first = this.events.length;
    this.hear(step, agent, uuid, [...answers, ...words], imagesIn(message.content));

    const offset = this.events.slice(first).findIndex(isTurn);
    if (offset < 0) return;
    const turn = this.events[first + offset];
    if (turn?.type === 'message' && turn.kind === 'command') this.commands.set(uuid, first + offset);
    if (this.commands.has(uuid) && this.caveats.has(parentUuid)) this.localCommands.add(first + offset);
    this.rewind(parentUuid, first + offset);
  }

  /** Two turns after one record: the user went back, and the model no longer sees what lay between. */
  private rewind(parent: string | undefined, seq: number): void {
    const abandoned = this.turns.get(parent) ?? seq;
    if (parent !== undefined) this.turns.set(parent, seq);
    for (const event of this.events.slice(abandoned, seq))
      if (event.type === 'message' && (event.role === 'user' || event.kind)) event.rewound_at ??= seq;
  }

  private hear(step: TimelineStep, agent: Agent, uuid: string, all: Words[], images?: Image[]): void {
    const own = all.findLastIndex((words) => 'role' in words && words.role === 'user');
    for (const [index, words] of all.entries()) {
      // The user's own words take the record's id, whatever was put before them.
      const id = index === Math.max(own, 0) ? uuid : `${uuid}:${index}`;
      for (const event of this.eventsOf(agent, words, id))
        this.add(step, id === uuid && images ? { ...event, images } : event);
    }
  }

  private eventsOf(agent: Agent, words: Words, id: string): RunEventInput[] {
    const { text } = words;
    const notice = { type: 'message', id, role: 'system', agent: agent.name, text } as const;
    if (words.type === 'teammate')
      return isLifecycle(text) ? [notice] : this.handoffs.ofTeammate(agent, words.from, text, id);
    if (words.type === 'notification') {
      const reports = this.handoffs.ofNotification(agent, text);
      return reports.length > 0 ? reports : [notice];
    }
    const { role, kind } = words;
    // To a sub-agent, the "user" is whoever sent it work. Only an answer to a prompt is the person's.
    if (agent.parent && role === 'user' && kind !== 'answer' && kind !== 'choice')
      return agent.briefs.includes(text) ? [] : [notice];
    return [{ ...notice, role, ...(kind && { kind }) }];
  }
}

/** Whether the user wrote it at the prompt, and so could go back to before it. */
export function isTurn(event: RunEventInput): boolean {
  return event.type === 'message' && event.role === 'user' && (!event.kind || event.kind === 'command');
}
