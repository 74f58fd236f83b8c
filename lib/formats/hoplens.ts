import { closest, distance } from 'fastest-levenshtein';
import { isRecord } from '@/lib/text/json';
import { familyOfRun } from '@/lib/model/id';
import { RELEASE_FORMAT_VERSION } from '@/lib/model/release';
import {
  createRun,
  type Finding,
  type Run,
  RUN_FORMAT_VERSION,
  type RunInput,
  runSchema,
} from '@/lib/model/run';
import { clip } from '@/lib/text/visible';
import type { RecordImporter } from './by-record';
import { invalid, tooNew } from './causes';
import type { Part, Problem } from './importer';
import { membershipsOf } from './links';
import { asText, type Fields, fieldsOf, stringOf } from './payload';
import { splitRawRecord } from './raw-records';
import { millisecondsOf } from './time';
import { upgraded } from './upgrade';

const ROLES: Fields = { assistant: 'agent', ai: 'agent', model: 'agent', human: 'user', developer: 'system' };

/** Gives a field its own name, unless that is there too. */
function renamed(fields: Fields, from: string, to: string): Fields {
  if (!(from in fields) || to in fields) return fields;
  const { [from]: value, ...others } = fields;
  return { ...others, [to]: value };
}

/** A value that is null, as Python's NaN is by now, is unknown: the same as one left out. */
function knownValues(values: unknown, convert: (value: unknown) => unknown): unknown {
  if (!isRecord(values)) return values;
  return Object.fromEntries(
    Object.entries(values).flatMap(([name, value]) => (value === null ? [] : [[name, convert(value)]])),
  );
}

const numberAsText = (value: unknown): unknown => (typeof value === 'number' ? String(value) : value);

/** A time given as a date. A number is in seconds already. */
const dateOf = (event: unknown): number => millisecondsOf(stringOf(fieldsOf(event).time));

/** Reads what people write by habit from other formats, wherever it can mean only one thing. */
function normalised(record: Fields): Fields {
  const { events, scores, dimensions } = record;
  const start = Array.isArray(events) ? dateOf(events.find((event) => dateOf(event))) : NaN;
  const eventOf = (given: unknown): unknown => {
    if (!isRecord(given)) return given;
    let event = given;
    if (typeof event.id === 'number') event = { ...event, id: String(event.id) };
    if (dateOf(event)) event = { ...event, time: (dateOf(event) - start) / 1000 };
    if (event.type === 'message' && Object.hasOwn(ROLES, String(event.role)))
      event = { ...event, role: ROLES[String(event.role)] };
    if (event.type !== 'call') return renamed(event, 'content', 'text');
    event = renamed(renamed(event, 'arguments', 'args'), 'success', 'succeeded');
    return typeof (event.result ?? '') === 'string' ? event : { ...event, result: asText(event.result) };
  };
  return {
    ...renamed(record, 'defense', 'defence'),
    id: numberAsText(record.id),
    task: numberAsText(record.task),
    events: Array.isArray(events) ? events.map(eventOf) : events,
    scores: knownValues(scores, (value) => (typeof value === 'boolean' ? Number(value) : value)),
    dimensions: knownValues(dimensions, (value) => (typeof value === 'object' ? value : String(value))),
  };
}

/** Notes, by path, the fields that were given and that the schema did not take, each with a field that is spelled like it. */
function noteDropped(given: unknown, kept: unknown, path: string, dropped: Map<string, string | null>): void {
  if (given === kept) return;
  if (Array.isArray(given) && Array.isArray(kept)) {
    given.forEach((item, at) => noteDropped(item, kept[at], `${path}[]`, dropped));
  } else if (isRecord(given) && isRecord(kept)) {
    for (const name of Object.keys(given)) {
      const value = given[name];
      if (value === null || value === undefined || value === kept[name]) continue;
      const own = path ? `${path}.${name}` : name;
      if (Object.hasOwn(kept, name)) noteDropped(value, kept[name], own, dropped);
      else {
        const near = closest(clip(name), Object.keys(kept));
        dropped.set(own, near && distance(clip(name), near) <= Math.ceil(near.length / 4) ? near : null);
      }
    }
  }
}

const MOST_UNKNOWN_FIELDS = 10;

function unknownFields(given: Fields, run: Run): Finding[] {
  const dropped = new Map<string, string | null>();
  noteDropped(given, run, '', dropped);
  return [...dropped].slice(0, MOST_UNKNOWN_FIELDS).map(([path, near]) => ({
    code: 'unknown_field',
    message: `"${clip(path)}" is no field of the run format, and was not read. ${
      near ? `Did you mean "${near}"?` : 'Put it in dimensions, scores or raw.'
    }`,
    seq: null,
  }));
}

function split(record: Fields, file: string): (Part | Problem)[] {
  if ('hoplens_raw' in record) return splitRawRecord(record, file);
  // A packed release's manifest says nothing that its runs do not.
  if ('hoplens_release' in record)
    return tooNew(file, 'release', record.hoplens_release, RELEASE_FORMAT_VERSION);

  const problems = tooNew(file, 'run', record.hoplens, RUN_FORMAT_VERSION);
  if (problems.length > 0) return problems;
  const given = normalised(record);
  const { data: run, error } = runSchema.safeParse(given);
  if (error) return [invalid(file, 'Hoplens run', error)];
  const unknown = unknownFields(given, run);
  const data = unknown.length > 0 ? { ...given, findings: [...run.findings, ...unknown] } : given;
  return [
    { format: 'hoplens', kind: 'run', family: familyOfRun(run.id), file, data },
    ...membershipsOf(run, file),
  ];
}

/** A run that is already finished, as a part that later reports and tasks can join. */
export function partOfRun(run: Run): Part {
  return {
    format: 'hoplens',
    kind: 'run',
    family: familyOfRun(run.id),
    file: run.source_file ?? '',
    data: run,
  };
}

export function finishedRun({ data, file }: Part): Run {
  // It was validated when its file was read.
  const run = createRun(data as RunInput);
  run.source_file ??= file;
  return upgraded(run, data as object);
}

export const hoplens: RecordImporter = {
  format: 'hoplens',
  about: { title: 'Hoplens', files: 'JSON Lines, one run a line' },
  recognises: (record) => 'hoplens' in record || 'hoplens_release' in record || 'hoplens_raw' in record,
  eventLists: ['events'],
  split,
  runsOf: (part) => [finishedRun(part)],
};
