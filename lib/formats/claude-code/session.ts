import type { z } from 'zod';
import { fieldsOf } from '@/lib/formats/payload';
import { blocksIn, type Entry, entrySchema, type Header, isEntry } from './schema';

/** What one sub-agent said and did, as far as one file has it. */
export interface Thread {
  agentId?: string;
  /** The delegation that started it, where the file says so. */
  callId?: string;
  isFork?: boolean;
  entries: Entry[];
}

/** What one file holds of one session. This is the data of a part. */
export interface Session {
  id: string;
  /** How many distinct records were read. Of several copies, the longest wins. */
  length: number;
  /** The main conversation. Empty in a sub-agent's file. */
  entries: Entry[];
  threads: Thread[];
  /** Failed calls before which a hook ran, and so may have stopped them. */
  hooked: string[];
  /** Set where the main conversation is a teammate's. */
  teammate?: { team: string; name: string };
  forkedFrom?: string;
  title?: string;
  cwd?: string;
  version?: string;
  gitBranch?: string;
}

/** Gathers a session's records as a file is read. */
export class SessionBuilder {
  private readonly session: Session;
  /** For each record: itself if it is kept, or else its nearest ancestor that is. */
  private readonly kept = new Map<string, string>();
  private readonly threads = new Map<string, Thread>();
  private readonly threadKeys = new Map<string, string>();
  private readonly hooked = new Set<string>();
  private readonly titles: Pick<Header, 'customTitle' | 'aiTitle'> = {};

  constructor(id: string) {
    this.session = { id, length: 0, entries: [], threads: [], hooked: [] };
  }

  get hasRecords(): boolean {
    return this.kept.size > 0;
  }

  has(uuid: string | undefined): boolean {
    return uuid !== undefined && this.kept.has(uuid);
  }

  /** The conversation goes on under a new id, and what came before was inherited. */
  continueAs(id: string): void {
    const { session } = this;
    session.forkedFrom = session.id;
    for (const entry of session.entries) if ('uuid' in entry) entry.forkedFrom = { sessionId: session.id };
    session.id = id;
  }

  /** Returns what is wrong with the record, if anything. */
  add(header: Header, record: unknown): z.ZodError | undefined {
    const { uuid, parentUuid, data, attachment } = header;
    if (this.has(uuid)) return;
    this.describe(header);
    const parent = parentUuid && (this.kept.get(parentUuid) ?? parentUuid);
    if (uuid) this.kept.set(uuid, isEntry(header) ? uuid : (parent ?? uuid));

    const hookedCall = attachment?.toolUseID ?? header.toolUseID;
    if (hookedCall && (data ?? attachment)?.hookEvent === 'PreToolUse') this.hooked.add(hookedCall);
    if (header.type === 'fork-context-ref') this.threadOf(header).isFork = true;

    if (data?.type === 'agent_progress') {
      const { type } = fieldsOf(data.message);
      if (type !== 'user' && type !== 'assistant') return;
      const { agentId } = data;
      const callId = header.parentToolUseID;
      const { data: entry, error } = entrySchema.safeParse({ uuid, ...fieldsOf(data.message) });
      if (entry) this.thread(`call ${callId}`, { agentId, callId }).entries.push(entry);
      return error;
    }
    if (!isEntry(header)) return;
    const { data: entry, error } = entrySchema.safeParse(record);
    if (error) return error;
    if ('uuid' in entry) entry.parentUuid = parent;
    (header.isSidechain ? this.threadOf(header) : this.session).entries.push(entry);
  }

  private describe(header: Header): void {
    const { session, titles } = this;
    const { teamName: team, agentName: name } = header;
    session.length++;
    session.cwd ??= header.cwd;
    session.version ??= header.version;
    session.gitBranch ??= header.gitBranch;
    session.forkedFrom ??= header.forkedFrom?.sessionId;
    titles.customTitle = header.customTitle ?? titles.customTitle;
    titles.aiTitle = header.aiTitle ?? titles.aiTitle;
    const opens = header.type === 'user' && !header.isSidechain && session.entries.every(isNotSpoken);
    if (opens && team && name && name !== 'team-lead') session.teammate = { team, name };
  }

  /** The earliest versions gave a sub-agent no id, so its records hang together only by their parents. */
  private threadOf({ agentId, uuid = '', parentUuid = '' }: Header): Thread {
    const key = agentId ?? this.threadKeys.get(this.kept.get(parentUuid) ?? '') ?? uuid;
    if (!agentId) this.threadKeys.set(uuid, key);
    return this.thread(key, { agentId });
  }

  private thread(key: string, names: Omit<Thread, 'entries'>): Thread {
    const thread = this.threads.get(key) ?? { ...names, entries: [] };
    this.threads.set(key, thread);
    return thread;
  }

  /** `summary` is the title that older versions gave a session. */
  finish(summary: string | undefined): Session {
    const { session, titles } = this;
    const threads = [...this.threads.values()];
    const hooked = [session, ...threads]
      .flatMap(({ entries }) => entries.flatMap((entry) => blocksIn(entry, 'tool_result')))
      .flatMap(({ is_error, tool_use_id: id }) => (is_error && this.hooked.has(id) ? id : []));
    return { ...session, threads, hooked, title: titles.customTitle ?? titles.aiTitle ?? summary };
  }
}

const isNotSpoken = (entry: Entry): boolean => !('message' in entry);
