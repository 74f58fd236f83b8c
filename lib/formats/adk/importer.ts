import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import { withCodeAsCall } from '@/lib/formats/chat/messages';
import type { Part, Problem } from '@/lib/formats/importer';
import { asText, fieldsOf, recordsIn } from '@/lib/formats/payload';
import { canonicalJson } from '@/lib/text/json';
import { familyKey, runId } from '@/lib/model/id';
import { createRun, type Run } from '@/lib/model/run';
import { groupBy } from '@/lib/text/order';
import { sessionsIn } from './eval-set';
import { evalSetSchema, eventSchema, type Session, sessionSchema } from './schema';
import { Transcript } from './transcript';

const FORMAT = 'adk';
const EVENT = 'event';

/** One of a bare list of events, as a runner yields them or a server's `/run` answers. */
interface ListedEvent {
  /** The list's first event names it. */
  list: string;
  position: number;
  event: unknown;
}

/** Scripts often reuse one session id, so the first event counts too. Without an id, all that was said does. */
function identityOf({ id, appName, userId, events }: Session): string {
  const stamps = events.map((event) => [event.id, event.timestamp, event.author, event.content]);
  return canonicalJson([appName, userId, id, id ? stamps.slice(0, 1) : stamps]);
}

/** Executed code is read apart from the session, since a run's id rests on the parts as the schema gives them. */
function eventsWithCode(data: unknown, { events }: Session): Session['events'] {
  const given = recordsIn(fieldsOf(data).events);
  return events.map((event, at) => {
    const parts = recordsIn(fieldsOf(given[at]?.content).parts);
    const calls = parts.map(withCodeAsCall);
    if (calls.every((call, index) => call === parts[index])) return event;
    return eventSchema.parse({ ...given[at], content: { parts: calls } });
  });
}

function runOf({ data, file }: Part, session: Session): Run {
  const identity = identityOf(session);
  const { events, unrecordedAgents, findings } = new Transcript(eventsWithCode(data, session));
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
    findings,
    raw: data,
  });
}

/** Each list of events, as a session. */
function listsIn(family: readonly Part[]): Part[] {
  const listed = ({ data }: Part): ListedEvent => data as ListedEvent;
  const events = family.filter(({ kind }) => kind === EVENT);
  return [...groupBy(events, (part) => `${listed(part).list} ${part.file}`).values()].map((parts) => {
    const byPosition = new Map(parts.map(listed).map(({ position, event }) => [position, event]));
    const inOrder = [...byPosition].sort(([a], [b]) => a - b).map(([, event]) => event);
    return { ...parts[0], data: { id: listed(parts[0]).list, events: inOrder } };
  });
}

/** A session that was saved again as it went on gives one run, the longest. */
function runsOf(family: readonly Part[]): Run[] {
  const saves = [...family.filter(({ kind }) => kind !== EVENT), ...listsIn(family)].map((part) => {
    const session = sessionSchema.parse(part.data);
    return { part, session, history: session.events.map((event) => `${canonicalJson(event)}\n`).join('') };
  });
  const isContinued = (history: string): boolean =>
    saves.some((later) => later.history.length > history.length && later.history.startsWith(history));
  return saves
    .filter(({ history }) => !isContinued(history))
    .map(({ part, session }) => runOf(part, session));
}

const isSession = (record: Record<string, unknown>): boolean =>
  Array.isArray(record.events) &&
  ('appName' in record || 'app_name' in record || 'author' in fieldsOf(record.events[0]));

const isEvalSet = (record: Record<string, unknown>): boolean =>
  Array.isArray(record.eval_cases ?? record.evalCases);

const isEvent = (record: Record<string, unknown>): boolean =>
  typeof record.author === 'string' && ('invocationId' in record || 'invocation_id' in record);

function sessionPart(record: Record<string, unknown>, file: string): Part | Problem {
  const { data: session, error } = sessionSchema.safeParse(record);
  if (error) return invalid(file, 'ADK session', error);
  return {
    format: FORMAT,
    kind: 'session',
    family: familyKey(FORMAT, identityOf(session)),
    file,
    data: record,
  };
}

function splitter(): RecordImporter['split'] {
  let first: { list: string; family: string } | undefined;
  let position = 0;
  return (record, file) => {
    if (isSession(record)) return [sessionPart(record, file)];
    if (isEvalSet(record)) {
      const { data: set, error } = evalSetSchema.safeParse(record);
      if (error) return [invalid(file, 'ADK eval set', error)];
      const sessions = sessionsIn(set).map((session) => sessionPart(session, file));
      return sessions.length > 0 ? sessions : [{ file, reason: 'an ADK eval set with no conversation' }];
    }
    const { data: event, error } = eventSchema.safeParse(record);
    if (error) return [invalid(file, 'ADK event', error)];
    const list = event.invocationId || EVENT;
    first ??= {
      list,
      family: familyKey(
        FORMAT,
        identityOf({ id: list, appName: null, userId: null, state: {}, events: [event] }),
      ),
    };
    const data: ListedEvent = { list: first.list, position: position++, event: record };
    return [{ format: FORMAT, kind: EVENT, family: first.family, file, data }];
  };
}

export const adk: RecordImporter = {
  format: FORMAT,
  about: { title: 'Google ADK', files: 'sessions, eval sets and lists of events' },
  recognises: (record) => isSession(record) || isEvalSet(record) || isEvent(record),
  eventLists: ['events'],
  split: (record, file) => splitter()(record, file),
  splitter,
  isWholeRun: (kind) => kind !== EVENT,
  joiner: () => (family) => ({ runs: runsOf(family), unmatched: [] }),
};
