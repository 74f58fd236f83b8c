import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import type { Part } from '@/lib/formats/importer';
import { asText } from '@/lib/formats/payload';
import { canonicalJson, isRecord } from '@/lib/text/json';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, type Run } from '@/lib/model/run';
import { type Session, sessionSchema } from './schema';
import { Transcript } from './transcript';

const FORMAT = 'adk';

/** Scripts often reuse one session id, so the first event counts too. Without an id, all that was said does. */
function identityOf({ id, appName, userId, events }: Session): string {
  const stamps = events.map((event) => [event.id, event.timestamp, event.author, event.content]);
  return canonicalJson([appName, userId, id, id ? stamps.slice(0, 1) : stamps]);
}

function runOf({ data, file }: Part, session: Session): Run {
  const identity = identityOf(session);
  const { events, unrecordedAgents } = new Transcript(session.events);
  const last = session.events.at(-1);
  const error = last?.errorMessage ?? last?.errorCode;
  const models = new Set(session.events.flatMap(({ modelVersion }) => modelVersion ?? []));
  return createRun({
    id: runId(familyKey(FORMAT, identity), identity),
    format: FORMAT,
    source_file: file,
    task: session.appName,
    model: [...models].sort().join(', ') || null,
    status: error ? 'failed' : 'ok',
    error,
    request: events.flatMap((event) =>
      event.type === 'message' && event.role === 'user' ? event.text : [],
    )[0],
    state: Object.fromEntries(Object.entries(session.state).map(([key, value]) => [key, asText(value)])),
    events,
    unrecorded_agents: unrecordedAgents,
    raw: data,
  });
}

/** A session that was saved again as it went on gives one run, the longest. */
function runsOf(family: readonly Part[]): Run[] {
  const saves = family.map((part) => {
    const session = sessionSchema.parse(part.data);
    return { part, session, history: session.events.map((event) => `${canonicalJson(event)}\n`).join('') };
  });
  const isContinued = (history: string): boolean =>
    saves.some((later) => later.history.length > history.length && later.history.startsWith(history));
  return saves
    .filter(({ history }) => !isContinued(history))
    .map(({ part, session }) => runOf(part, session));
}

export const adk: RecordImporter = {
  format: FORMAT,
  about: { title: 'Google ADK', files: 'sessions' },
  recognises: (record) =>
    Array.isArray(record.events) &&
    ('appName' in record ||
      'app_name' in record ||
      (isRecord(record.events[0]) && 'author' in record.events[0])),
  eventLists: ['events'],
  split(record, file) {
    const { data: session, error } = sessionSchema.safeParse(record);
    if (error) return [invalid(file, 'ADK session', error)];
    return [
      { format: FORMAT, kind: 'session', family: familyKey(FORMAT, identityOf(session)), file, data: record },
    ];
  },
  joiner: () => (family) => ({ runs: runsOf(family), unmatched: [] }),
};
