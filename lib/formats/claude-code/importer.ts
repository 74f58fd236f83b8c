import { forkFindings, isOlder } from '@/lib/formats/forks';
import type { Assembly, Importer, Part } from '@/lib/formats/importer';
import { knownTexts } from '@/lib/formats/payload';
import { countOf } from '@/lib/text/numbers';
import { compareText, groupBy } from '@/lib/text/order';
import { runId } from '@/lib/model/id';
import { createRun, type Run } from '@/lib/model/run';
import { withQueuedPrompts } from './queue';
import { familyOfSession, FORMAT, read, recognises, recordKey, SIDECAR_KIND } from './read';
import type { Sidecar } from './schema';
import type { Session } from './session';
import { type DescribedThread, isHousekeeping, Timeline } from './timeline';
import { isTurn, Transcript } from './transcript';

interface Copy {
  kind: string;
  file: string;
  session: Session;
}

/** A file grows as its session goes on, and is often saved again on the way. Longest first. */
function copiesIn(parts: readonly Part[]): Copy[] {
  return parts
    .filter(({ kind }) => kind !== SIDECAR_KIND)
    .map(({ kind, file, data }) => ({ kind, file, session: data as Session }))
    .sort((a, b) => b.session.length - a.session.length || compareText(a.file, b.file));
}

function longestOfEach(copies: readonly Copy[]): Copy[] {
  const keyOf = ({ kind, session }: Copy): string =>
    [session.id, kind === 'sub-agent' ? session.threads.map(({ agentId }) => agentId) : kind].join();
  return [...groupBy(copies, keyOf).values()].map(([longest]) => longest);
}

function threadsOf(lead: Session, copies: readonly Copy[], parts: readonly Part[]): DescribedThread[] {
  const sidecars = new Map(
    parts
      .filter(({ kind }) => kind === SIDECAR_KIND)
      .map(({ data }): [string | undefined, Sidecar] => [(data as Sidecar).agentId, data as Sidecar]),
  );
  return copies.flatMap(({ kind, session: { id, threads, entries, teammate } }) => {
    const isBorrowed = id !== lead.id;
    if (isBorrowed && kind === 'transcript') return [];
    const described = threads.map((thread): DescribedThread => {
      const { toolUseId, agentType, isFork } = sidecars.get(thread.agentId) ?? {};
      return { callId: toolUseId, isFork, ...thread, agentType, isBorrowed };
    });
    return teammate ? [{ entries, name: teammate.name, isBorrowed }, ...described] : described;
  });
}

/** A fork's copies keep their times, so it is dated by its first record of its own. */
function datedOf({ id, entries }: Session): { id: string; created: number } {
  const own = entries.find((entry) => 'uuid' in entry && !entry.forkedFrom);
  return { id, created: Date.parse(own?.timestamp ?? '') };
}

/**
 * Resuming under a new id copies records without marking them. Such a record is taken for that of the session that first
 * ended or had work of its own. Sub-agents' files are not copied, so they count as such work.
 */
function withCopiesMarked(sessions: readonly Session[], all: readonly Copy[]): Session[] {
  if (sessions.length < 2) return [...sessions];
  const keysOf = ({ entries }: Session): string[] =>
    entries.flatMap((entry) => ('uuid' in entry && !entry.forkedFrom ? recordKey(entry) : []));
  const copies = groupBy(sessions.flatMap(keysOf), (key) => key);
  const partingOf = ({ id, entries }: Session): string => {
    const own = entries.find((entry) => 'uuid' in entry && copies.get(recordKey(entry))?.length === 1);
    const below = all.flatMap(({ kind, session }) =>
      kind === 'sub-agent' && session.id === id ? session.threads.map((thread) => thread.entries[0]) : [],
    );
    const firsts = [own ?? entries.findLast((entry) => 'uuid' in entry), ...below];
    return firsts.flatMap((entry) => entry?.timestamp ?? []).sort()[0] ?? '';
  };
  const ordered = sessions
    .map((session) => ({ session, parting: partingOf(session) }))
    .sort((a, b) => compareText(a.parting, b.parting) || compareText(a.session.id, b.session.id));
  const makers = new Map<string, string>();
  for (const { session } of ordered.reverse()) for (const key of keysOf(session)) makers.set(key, session.id);
  return sessions.map((session) => ({
    ...session,
    entries: session.entries.map((entry) => {
      if (!('uuid' in entry) || entry.forkedFrom) return entry;
      const sessionId = makers.get(recordKey(entry)) ?? session.id;
      return sessionId === session.id ? entry : { ...entry, forkedFrom: { sessionId } };
    }),
  }));
}

/** For each record that another session shows: that session. It is the one that made it, or else the oldest fork. */
function holdersFor(session: Session, relatives: readonly Session[]): Map<string, string> {
  const holders = new Map<string, string>();
  for (const other of relatives.toSorted((a, b) => (isOlder(datedOf(a), datedOf(b)) ? -1 : 1))) {
    const isFirst = isOlder(datedOf(other), datedOf(session));
    for (const entry of other.entries)
      if ('uuid' in entry && (!entry.forkedFrom || (isFirst && !holders.has(entry.uuid))))
        holders.set(entry.uuid, other.id);
  }
  return holders;
}

function runOf({ session: read, file }: Copy, all: readonly Copy[], parts: readonly Part[]): Run {
  const { id, cwd, forkedFrom, version, gitBranch: branch } = read;
  const [session = read, ...relatives] = withCopiesMarked(
    [
      read,
      ...all.flatMap((copy) => (copy.kind === 'transcript' && copy.session.id !== id ? copy.session : [])),
    ],
    all,
  );
  // The sub-agents of another fork may have been given the same briefs.
  const copies = all.filter(
    (copy) => copy.session.id === forkedFrom || !relatives.some((other) => other.id === copy.session.id),
  );
  const timeline = new Timeline(withQueuedPrompts(session.entries), threadsOf(session, copies, parts));
  const { events, agents, localCommands, inheritedIn } = new Transcript(timeline, {
    cwd,
    hooked: new Set(all.flatMap((copy) => copy.session.hooked)),
    holders: holdersFor(session, relatives),
  });

  const turns = events.filter((event, seq) => isTurn(event) && !localCommands.has(seq));
  const request =
    turns[0] ?? events.find((event) => 'kind' in event && event.kind === 'plan') ?? events.find(isTurn);
  const models = session.entries.flatMap(
    (entry) => (entry.type === 'assistant' && entry.message.model) || [],
  );
  const names = new Set(events.flatMap((event) => (event.type === 'handoff' ? [event.from, event.to] : [])));
  const unrecorded = agents.unrecorded.filter((name) => names.has(name));
  return createRun({
    id: runId(familyOfSession(id), id),
    format: FORMAT,
    source_file: file,
    task: session.title,
    model:
      [...new Set(models)]
        .filter((model) => model !== '<synthetic>')
        .sort()
        .join(', ') || null,
    dimensions: knownTexts({ project: cwd?.split(/[\\/]/).findLast(Boolean), version, branch }),
    request: request?.type === 'message' ? request.text : null,
    state: cwd ? { cwd } : {},
    events,
    unrecorded_agents: unrecorded,
    findings: forkFindings(
      forkedFrom,
      [...inheritedIn].flatMap((holder) => holder ?? []),
      inheritedIn.has(null),
    ),
    missing:
      unrecorded.length > 0
        ? [`The files in ${id}/subagents would add the calls of ${countOf(unrecorded.length, 'sub-agent')}.`]
        : [],
  });
}

function join(family: readonly Part[], linked: readonly Part[], isInTeam: boolean): Assembly {
  const own = longestOfEach(copiesIn(family));
  const leads = own.filter(({ kind }) => kind === 'transcript');
  const parts = [...family, ...linked];
  const borrowed = longestOfEach(copiesIn(linked));
  const orphans = own.filter(
    ({ kind, session }) =>
      !isInTeam &&
      !leads.some((lead) => lead.session.id === session.id) &&
      (kind === 'teammate' || !session.threads.every(isHousekeeping)),
  );
  return {
    // Two sessions can hash to one family.
    runs: leads.map((lead) =>
      runOf(lead, [...own.filter(({ session }) => session.id === lead.session.id), ...borrowed], parts),
    ),
    unmatched: orphans.map(({ file, session: { id, teammate } }) => ({
      code: 'agent_without_lead',
      message: teammate
        ? `${file} is the transcript of ${teammate.name}, a teammate. Add that of the session that led the team "${teammate.team}".`
        : `${file} is a sub-agent's transcript. Add its session's, ${id}.jsonl.`,
      seq: null,
    })),
  };
}

export const claudeCode: Importer = {
  format: FORMAT,
  about: { title: 'Claude Code', files: 'transcripts, or a whole projects folder' },
  recognises,
  read,
  makesRuns: (kind) => ['transcript', 'sub-agent', 'teammate'].includes(kind),
  joiner(shared) {
    const inTeams = new Set(shared.flatMap(({ kind, link }) => (kind === 'team' && link?.to) || []));
    return (family, linked) => join(family, linked, inTeams.has(family[0]?.family ?? ''));
  },
};
