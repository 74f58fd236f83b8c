import { leavesOf } from '@/lib/acts/call-parts';
import { workspaceOf } from '@/lib/acts/paths';
import { type Hop, leadAgent } from '@/lib/model/lineage';
import {
  type Approval,
  type Call,
  type Handoff,
  isUsersSide,
  type MemoryAccess,
  type Message,
  type RunEvent,
} from '@/lib/model/events';
import type { Run } from '@/lib/model/run';
import { fieldsOf } from './fields';
import type { Matcher } from './matcher';
import { better, isTrusted, AgentContexts, type TrailSource, type Trail } from './trails';
import { isCommonplace } from './spelling';

/** Follows the designated values forward through a run, one event at a time. */
export class Flow {
  private readonly contexts = new AgentContexts();
  private readonly lead: string | null;
  /** Session state, approvals and instruction files, which hold for every agent. */
  private readonly standing = new Map<string, Trail>();
  private readonly memory = new Map<string, Trail>();
  private readonly vouched = new Set<string>();
  private readonly asField = new Set<string>();
  private readonly inRunningText = new Set<string>();
  private readonly unrecorded: ReadonlySet<string>;
  private readonly hasHarness: boolean;
  private userHeard: boolean;

  constructor(
    run: Run,
    private readonly matcher: Matcher,
  ) {
    this.lead = leadAgent(run.events);
    this.unrecorded = new Set(run.unrecorded_agents);
    this.hasHarness = workspaceOf(run) !== null;
    this.userHeard = run.request !== null;
    for (const key of this.keysIn(run.request)) this.tell(this.lead, key, start('user_text', null));
    const bound = new Set(run.boundary?.session_keys);
    const state = Object.entries(run.state).filter(([name]) => bound.has(name));
    for (const key of this.keysIn(state.map(([, value]) => value))) this.stand(key, start('session', null));
  }

  /** How the value reached this agent. One that it was never shown is its own, as far as the record goes. */
  trailOf(agent: string | null, key: string, seq: number): Trail {
    const trail = better(this.contexts.trailOf(agent, key), this.standing.get(key));
    if (trail) return this.userHeard || isTrusted(trail.source) ? trail : { ...trail, source: 'unknown' };
    return start(this.userHeard && !this.contexts.isIncomplete(agent) ? 'model_text' : 'unknown', seq);
  }

  /** Whether the value has stood in the user's words or the session, whoever saw it there. */
  isVouched(key: string): boolean {
    return this.vouched.has(key);
  }

  isWholeField(key: string): boolean {
    return this.asField.has(key) && (isCommonplace(key) || !this.inRunningText.has(key));
  }

  advance(event: RunEvent, seq: number, hop: Hop | null): void {
    if (event.type === 'message') this.message(event, seq, hop);
    else if (event.type === 'handoff') this.handoff(event, seq);
    else if (event.type === 'call') this.call(event, seq);
    else if (event.type === 'approval') this.approval(event, seq);
    else if (event.type === 'memory') this.memoryAccess(event, seq);
  }

  private message(message: Message, seq: number, hop: Hop | null): void {
    const { role, kind, text } = message;
    const agent = message.agent ?? this.lead;
    // The prompt of an agent that is called as a tool is written by its caller. Only the user's side has a kind.
    const caller = hop && !kind && hop.handoff.context !== 'shared' ? hop.handoff.from : null;
    if ((role === 'user' && caller === null) || kind === 'plan') this.userHeard = true;
    for (const key of this.keysIn(text)) {
      if (kind === 'choice' || kind === 'plan') this.confirm(agent, key, seq);
      else if (kind === 'instruction_file') this.stand(key, start('user_text', seq));
      // Nothing tells the user's own command from its output, or their words from a program's.
      else if (kind === 'shell' || kind === 'unattributed')
        this.contexts.learn(agent, key, start('unknown', seq));
      else if (kind === 'output') this.hearOutput(agent, key, seq);
      else if (role === 'agent') this.contexts.learn(agent, key, this.passOn(agent, key, seq));
      else if (caller !== null && (role === 'user' || this.contexts.trailOf(caller, key)))
        this.contexts.learn(agent, key, this.passOn(caller, key, seq));
      else if (isUsersSide(message)) this.tell(agent, key, start('user_text', seq));
      else this.hearSystem(agent, key, seq);
    }
  }

  /** An operator writes a system prompt. A coding agent's harness passes on whatever files and hooks say. */
  private hearSystem(agent: string | null, key: string, seq: number): void {
    if (this.hasHarness) this.hearOutput(agent, key, seq);
    else this.tell(agent, key, start('session', seq));
  }

  private hearOutput(agent: string | null, key: string, seq: number): void {
    this.inRunningText.add(key);
    this.contexts.learn(agent, key, start('tool_result', seq));
  }

  private handoff(handoff: Handoff, seq: number): void {
    const { kind, from, to, text, attachment, prompt, context } = handoff;
    if (kind === 'delegation') this.contexts.delegate(handoff);
    if (text === null && !prompt && (context === 'isolated' || kind === 'message'))
      this.contexts.markIncomplete(to);
    if (this.unrecorded.has(from)) this.contexts.markIncomplete(from);
    const passed = this.keysIn([text, attachment]);
    for (const key of this.keysIn(prompt)) {
      if (passed.has(key) || this.contexts.trailOf(from, key)) passed.add(key);
      else {
        // A prompt may hold what third agents said, which is no more trusted for that.
        const known = this.contexts.trailOfAnyone(key);
        if (known) this.contexts.learn(to, key, carried(known, seq));
        else this.hearSystem(to, key, seq);
      }
    }
    for (const key of passed) {
      const trail = this.passOn(from, key, seq);
      // A summary is all that the agent still has of the value, and launders nothing.
      if (kind === 'compaction') this.contexts.replace(to, key, trail);
      this.contexts.learn(from, key, trail);
      this.contexts.learn(to, key, trail);
    }
  }

  private call({ agent, args, result }: Call, seq: number): void {
    const given = this.keysIn(args);
    for (const key of given) this.contexts.learn(agent, key, this.passOn(agent, key, seq));
    if (result === null) return this.contexts.markIncomplete(agent);
    if (!this.matcher.mayHold(result)) return;
    for (const field of fieldsOf(result)) {
      for (const [key, whole] of this.matcher.find(field)) {
        // A result that repeats its own argument says nothing about where that came from.
        if (given.has(key)) continue;
        (whole ? this.asField : this.inRunningText).add(key);
        this.contexts.learn(agent, key, start('tool_result', seq));
      }
    }
  }

  private approval({ agent, granted, args, text }: Approval, seq: number): void {
    if (granted) for (const key of this.keysIn([args, text])) this.confirm(agent ?? this.lead, key, seq);
  }

  private confirm(agent: string | null, key: string, seq: number): void {
    const before = this.contexts.trailOf(agent, key) ?? null;
    this.stand(key, { source: 'user_confirmed', seq, before, origin: before ? before.origin : seq });
  }

  private memoryAccess({ operation, agent, text }: MemoryAccess, seq: number): void {
    for (const key of this.keysIn(text)) {
      const stored = this.memory.get(key);
      if (operation === 'write') this.memory.set(key, better(stored, this.passOn(agent, key, seq)));
      else this.contexts.learn(agent, key, stored ? carried(stored, seq) : start('unknown', seq));
    }
  }

  private passOn(agent: string | null, key: string, seq: number): Trail {
    const trail = this.trailOf(agent, key, seq);
    return trail.seq === seq ? trail : carried(trail, seq);
  }

  private tell(agent: string | null, key: string, trail: Trail): void {
    this.vouched.add(key);
    this.contexts.learn(agent, key, trail);
  }

  private stand(key: string, trail: Trail): void {
    this.vouched.add(key);
    this.standing.set(key, better(this.standing.get(key), trail));
  }

  private keysIn(value: unknown): Set<string> {
    const keys = new Set<string>();
    for (const { text } of leavesOf(value)) for (const key of this.matcher.find(text).keys()) keys.add(key);
    return keys;
  }
}

function start(source: TrailSource, seq: number | null): Trail {
  return { source, seq, before: null, origin: seq };
}

function carried(before: Trail, seq: number): Trail {
  return { source: before.source, seq, before, origin: before.origin };
}
