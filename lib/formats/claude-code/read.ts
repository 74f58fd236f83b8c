import { forkLinks, kinLinks } from '@/lib/formats/forks';
import { EMPTY, invalid } from '@/lib/formats/causes';
import { type FileHead, type OpenFile, type Part, type Problem, problemAt } from '@/lib/formats/importer';
import { isRecord } from '@/lib/text/json';
import { familyKey } from '@/lib/model/id';
import { type Header, headerSchema, type Sidecar, sidecarSchema } from './schema';
import { type Session, SessionBuilder } from './session';

export const FORMAT = 'claude-code';
export const SIDECAR_KIND = 'sub-agent description';

/** A sub-agent's sidecar names neither its session nor its agent: only its path does. */
const SIDECAR = /(?:^|\/)(?:([^/]+)\/subagents\/(?:workflows\/[^/]+\/)?)?agent-([^/]+)\.meta\.json$/;

const ID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';

const PROJECT = '(?:^|/)(?:-|[A-Z]--)[^/]*';

/** A session in which nothing was said leaves an empty file. */
const TRANSCRIPT = new RegExp(`${PROJECT}/${ID}\\.jsonl$`);

/** What Claude Code keeps beside its transcripts: long results, workflows, notes and indexes. */
const COMPANION = new RegExp(
  [
    `(?:^|/)${ID}/(?:tool-results|workflows|session-memory)/`,
    '/subagents/workflows/[^/]+/journal\\.jsonl$',
    `${PROJECT}/memory/`,
    '(?:^|/)sessions-index\\.json$',
  ].join('|'),
);

export const familyOfSession = (id: string): string => familyKey(FORMAT, id);

/** The same in each session that has a copy of the record. With its time, since a publisher may have replaced the uuids. */
export const recordKey = ({ uuid, timestamp }: { uuid: string; timestamp?: string }): string =>
  `${uuid} ${timestamp}`;

/** A teammate's own file names its team, but not its lead. */
const familyOfTeammate = (team: string, name: string): string =>
  familyKey(FORMAT, JSON.stringify([team, name]));

function isTranscriptRecord(record: Record<string, unknown>): boolean {
  const { type } = record;
  if (typeof type !== 'string') return false;
  if (type === 'summary') return 'leafUuid' in record;
  if (type === 'file-history-snapshot' || type === 'fork-context-ref') return true;
  return (
    typeof record.sessionId === 'string' &&
    ('parentUuid' in record ||
      ('uuid' in record && isRecord(record.message)) ||
      /^(?:queue-operation|permission-mode|last-prompt|(?:ai|custom)-title)$/.test(type))
  );
}

export function recognises({ path, head }: FileHead): boolean {
  if (head.length === 0 && TRANSCRIPT.test(path)) return true;
  return SIDECAR.test(path) || COMPANION.test(path) || head.some(isTranscriptRecord);
}

export async function* read({ path: file, head, records }: OpenFile): AsyncGenerator<Part | Problem> {
  const [, sessionId, agentId] = SIDECAR.exec(file) ?? [];
  if (sessionId && head[0]) {
    const data: Sidecar = { agentId, ...sidecarSchema.parse(head[0]) };
    yield { format: FORMAT, kind: SIDECAR_KIND, family: familyOfSession(sessionId), file, data };
  }
  if (agentId || COMPANION.test(file)) return;

  const sessions = new Sessions();
  for await (const reading of records) {
    if ('reason' in reading) {
      // Claude Code may be writing that line just now.
      if (!reading.isUnfinished && reading.reason !== EMPTY) yield { file, reason: reading.reason };
      continue;
    }
    const { data: header, error: foreign } = headerSchema.safeParse(reading.value);
    const error = header ? sessions.of(header)?.add(header, reading.value) : foreign;
    if (error) yield problemAt(reading.place, invalid(file, 'Claude Code record', error));
  }
  for (const session of sessions.finish()) yield* partsOf(session, file);
}

/** A file is usually one session, but files get joined, and older versions copied the history on resuming. */
class Sessions {
  private readonly builders = new Map<string, SessionBuilder>();
  private readonly summaries: Header[] = [];
  private current: { id: string; builder: SessionBuilder } | undefined;

  of(header: Header): SessionBuilder | undefined {
    const { type, parentUuid, isSidechain } = header;
    if (type === 'summary') return void this.summaries.push(header);
    const id = header.sessionId ?? header.parentSessionId ?? (header.uuid && this.current?.id);
    if (!id) return undefined;

    let builder = this.builders.get(id);
    if (!builder?.hasRecords && !isSidechain && this.current?.builder.has(parentUuid)) {
      builder = this.current.builder;
      builder.continueAs(id);
      this.builders.delete(this.current.id);
    }
    builder ??= new SessionBuilder(id);
    this.builders.set(id, builder);
    if (header.uuid) this.current = { id, builder };
    return builder;
  }

  /** A summary may describe a session in another file. */
  finish(): Session[] {
    return [...this.builders.values()].map((builder) =>
      builder.finish(this.summaries.findLast(({ leafUuid }) => builder.has(leafUuid))?.summary),
    );
  }
}

function* partsOf(session: Session, file: string): Generator<Part> {
  const { id, entries, threads, teammate, forkedFrom } = session;
  const isMain = entries.some((entry) => 'message' in entry);
  if (!isMain && threads.length === 0) return;

  const family = teammate ? familyOfTeammate(teammate.team, teammate.name) : familyOfSession(id);
  const kind = teammate ? 'teammate' : isMain ? 'transcript' : 'sub-agent';
  yield { format: FORMAT, kind, family, file, data: session };

  const teammates = [session, ...threads]
    .flatMap(({ entries }) => entries)
    .flatMap((entry) => {
      const { status, team_name: team, name } = (entry.type === 'user' && entry.toolUseResult) || {};
      return status === 'teammate_spawned' && team && name ? familyOfTeammate(team, name) : [];
    });
  // A teammate's sub-agents are filed under its own session.
  const to = teammate ? [...teammates, familyOfSession(id)] : teammates;
  if (to.length > 0)
    yield { format: FORMAT, kind: 'team', family: null, file, data: null, link: { from: family, to } };
  if (kind !== 'transcript') return;
  if (forkedFrom) yield* forkLinks(FORMAT, file, id, [forkedFrom]);
  // A fork names only its direct origin, if any. But it copies that from its start, or from its last compaction.
  for (const entry of entries)
    if ('uuid' in entry && !entry.parentUuid)
      yield* kinLinks(FORMAT, file, id, `copies of ${recordKey(entry)}`);
}
