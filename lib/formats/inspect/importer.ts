import { invalid } from '@/lib/formats/causes';
import {
  type FileHead,
  type Importer,
  isProblem,
  type OpenFile,
  type Part,
  type Problem,
  problemAt,
} from '@/lib/formats/importer';
import { fieldsOf } from '@/lib/formats/payload';
import { joinThreads, requestIn } from '@/lib/formats/threads/join';
import { digest, familyKey, familyOfRun, runId } from '@/lib/model/id';
import { createRun, knownScores, type Run } from '@/lib/model/run';
import { isRecord } from '@/lib/text/json';
import { groupBy } from '@/lib/text/order';
import { HEADER, SAMPLE } from './archive';
import { partsOfFigure, RECOMPUTED } from './figures';
import { headerSchema, type Log, logOf, scoreName } from './header';
import { UNSEEN, unseenAgents, withHiddenAgents } from './hidden-agents';
import { condensed, type Sample, sampleSchema } from './sample';
import { Transcript } from './transcript';

const FORMAT = 'inspect';
const CHUNKED =
  "samples in Inspect's chunked layout, with a folder for each, are not read; convert the log with `inspect log convert --to json`";

interface Data {
  log: Log;
  sample: Sample;
}

const isHeader = (record: unknown): boolean =>
  isRecord(fieldsOf(record).eval) && 'task' in fieldsOf(fieldsOf(record).eval);

const recognises = ({ path, head }: FileHead): boolean => SAMPLE.test(path) || head.some(isHeader);

function idOf({ log, sample }: Data): string {
  const identity = [log.id, String(sample.id), sample.epoch];
  return runId(familyKey(FORMAT, JSON.stringify(identity)), identity);
}

async function* read({ path: file, records, notes }: OpenFile): AsyncGenerator<Part | Problem> {
  const [, folder = HEADER.exec(file)?.[1], chunk] = SAMPLE.exec(file) ?? [];
  if (chunk) return yield { file, reason: CHUNKED };
  let log = notes.get(`log ${folder}`) as Log | undefined;
  let isEmpty = folder === undefined;

  function partOf(record: unknown, within: PropertyKey[] = []): Part | Problem {
    isEmpty = false;
    if (!log)
      return {
        file,
        reason: "a sample of an Inspect log, without the log's header; give the whole .eval or .json file",
      };
    const { data: source, error } = sampleSchema.safeParse(record);
    if (error) return invalid(file, 'Inspect sample', error, within);
    const data: Data = { log, sample: condensed(source) };
    // The part's file is the whole log, since a sample cannot be read without the header.
    return { format: FORMAT, kind: 'sample', family: familyOfRun(idOf(data)), file: log.file, data };
  }

  for await (const reading of records) {
    if ('reason' in reading) {
      isEmpty = false;
      yield { file, reason: reading.reason };
    } else if (isHeader(reading.value)) {
      const { data: header, error } = headerSchema.safeParse(reading.value);
      if (error) return yield problemAt(reading.place, invalid(file, 'Inspect log', error));
      log = logOf(header, folder?.slice(0, -1) || file);
      notes.set(`log ${folder}`, folder === undefined ? undefined : log);
      const { samples } = fieldsOf(reading.value);
      for (const [at, sample] of (Array.isArray(samples) ? samples : []).entries())
        yield partOf(sample, ['samples', at]);
    } else {
      const item = partOf(reading.value);
      yield isProblem(item) ? problemAt(reading.place, item) : item;
    }
  }
  if (isEmpty) yield { file, reason: 'an Inspect log that holds no samples' };
}

const VALUES = new Map(Object.entries({ C: 1, P: 0.5, I: 0, N: 0 }));
const NUMBER = /^\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\s*$/i;

/** Inspect's `value_to_float`. It counts any other text as 0, which here is so only where the header's metrics did. */
function numberOf(value: unknown, isInHeader: boolean): number | null {
  if (typeof value === 'number' || typeof value === 'boolean') return Number(value);
  if (typeof value !== 'string') return null;
  if (/^(?:yes|true|no|false)$/i.test(value)) return Number(/^[yt]/i.test(value));
  return VALUES.get(value) ?? (NUMBER.test(value) ? Number(value) : isInHeader ? 0 : null);
}

function scoresOf({ log, sample }: Data): Run['scores'] {
  const inHeader = Object.keys(log.figures)
    .map(partsOfFigure)
    .filter(({ metric }) => RECOMPUTED.has(metric));
  const values = Object.entries(sample.scores).flatMap(([scorer, { value }]) =>
    isRecord(value)
      ? Object.entries(value).map(
          ([key, own]) => [key === scorer ? key : scoreName(scorer, key), own] as const,
        )
      : [[scorer, value] as const],
  );
  return knownScores(
    Object.fromEntries(
      values.map(([name, value]) => [
        name,
        numberOf(
          value,
          inHeader.some(({ score }) => score === name),
        ),
      ]),
    ),
  );
}

function runOf({ file, data }: Part): Run {
  const { log, sample } = data as Data;
  const { id, epoch, target, scores, metadata, error } = sample;
  const { events: spanned, findings } = withHiddenAgents(sample);
  const { lead, children } = new Transcript({ ...sample, events: spanned });
  const { events, unrecorded } = joinThreads(lead, children);
  const unseen = unseenAgents(events);
  return createRun({
    id: idOf({ log, sample }),
    format: FORMAT,
    source_file: file,
    simulated: log.model.startsWith('mockllm/'),
    task: `${log.task} #${id}`,
    domain: log.task,
    model: log.model,
    dimensions: { epoch: String(epoch), reducer: log.reducers.join(', ') },
    status: error ? 'failed' : 'ok',
    error,
    request: requestIn(events),
    events,
    unrecorded_agents: [...new Set([...unrecorded, ...unseen])],
    findings: unseen.length > 0 ? [...findings, UNSEEN] : findings,
    scores: scoresOf({ log, sample }),
    // A log that is scored again keeps its id, and claims other figures.
    reports: [
      {
        id: digest(JSON.stringify([log.id, log.figures]), 16),
        file: log.file,
        runs: log.completed ?? 0,
        figures: log.figures,
      },
    ],
    raw: { id, epoch, target, scores, metadata },
  });
}

export const inspect: Importer = {
  format: FORMAT,
  about: { title: 'Inspect AI', files: '.eval and .json logs' },
  recognises,
  read,
  isWholeRun: () => true,
  joiner: () => (family) => ({
    // A copy of the log from before it was finished adds nothing to the finished one.
    runs: [...groupBy(family, ({ data }) => idOf(data as Data)).values()].flatMap((copies) => {
      const finished = copies.filter(({ data }) => (data as Data).log.completed !== null);
      return (finished.length > 0 ? finished : copies).map(runOf);
    }),
    unmatched: [],
  }),
};
