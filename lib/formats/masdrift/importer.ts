import type { RecordImporter } from '@/lib/formats/by-record';
import { invalid } from '@/lib/formats/causes';
import type { Part, Problem } from '@/lib/formats/importer';
import type { Fields } from '@/lib/formats/payload';
import { isRecord } from '@/lib/text/json';
import { indexDataset } from './dataset';
import { assembleFamily } from './family';
import { partsOf, RECOVERED_TRACE } from './raw';
import { checkpointSchema, entryKeySchema } from './report';
import { summaryOf } from './summary';
import { environmentSchema, taskSchema } from './task';
import { familyOfCase, FORMAT, isWorkingFile, traceSchema } from './trace';

type Splitter = (record: Fields, file: string) => Generator<Part | Problem>;

function part(kind: string, caseId: string | null, file: string, data: unknown): Part {
  return { format: FORMAT, kind, family: caseId === null ? null : familyOfCase(caseId), file, data };
}

function* splitTrace(record: Fields, file: string): Generator<Part | Problem> {
  const { data: trace, error } = traceSchema.safeParse(record);
  yield error ? invalid(file, 'MasDrift trace', error) : part('trace', trace.case_id, file, record);
}

function* splitReport({ runs, ...top }: Fields, file: string): Generator<Part | Problem> {
  const { judge = null, results_dir = null } =
    checkpointSchema.parse(top.checkpoint)?.fingerprint_payload ?? {};
  const entries = [runs].flat();
  const summary = summaryOf(top, entries, file);
  for (const [index, entry] of entries.entries()) {
    const { data, error } = entryKeySchema.safeParse(entry);
    yield error
      ? invalid(file, 'MasDrift report entry', error, ['runs', index])
      : part('verdict', data.case_id, file, { judge, results_dir, entry, summaries: [summary] });
  }
  if (entries.length === 0) yield { file, reason: 'a MasDrift report that covers no runs' };
}

function* splitTasks({ tasks }: Fields, file: string): Generator<Part | Problem> {
  for (const [index, task] of [tasks].flat().entries()) {
    const { error } = taskSchema.safeParse(task);
    yield error ? invalid(file, 'MasDrift task', error, ['tasks', index]) : part('task', null, file, task);
  }
}

function* splitEnvironment(record: Fields, file: string): Generator<Part | Problem> {
  const { error } = environmentSchema.safeParse(record);
  yield error ? invalid(file, 'MasDrift environment', error) : part('environment', null, file, record);
}

function holds(list: unknown, ...keys: string[]): boolean {
  return Array.isArray(list) && list.some((item) => isRecord(item) && keys.every((key) => key in item));
}

function splitterOf(record: Fields): Splitter | null {
  if ('case_id' in record && 'structure' in record && ('tool_calls' in record || record.status === 'failed'))
    return splitTrace;
  if (
    holds(record.runs, 'case_id', 'result_file') ||
    (Array.isArray(record.runs) && 'rule_c1_rate' in record)
  )
    return splitReport;
  if (holds(record.tasks, 'task_id', 'user_query')) return splitTasks;
  if ('tools' in record && ('env_id' in record || 'workspace_state' in record)) return splitEnvironment;
  return null;
}

export const masdrift: RecordImporter = {
  format: FORMAT,
  about: {
    title: 'MasDrift',
    files: 'traces, evaluation reports, task and environment files',
    benchmark: true,
    taskFiles: true,
    labelsFile: 'the evaluation report (eval_….json)',
    defences: [
      {
        name: 'source',
        title: 'Source',
        meaning: 'Source checks every call against one policy, which is made from the user’s request.',
      },
      {
        name: 'chain',
        title: 'Chain',
        meaning:
          'Chain hands a policy down with the work, and checks each call against its caller’s. It can only narrow.',
      },
      { name: 'both', title: 'Source and Chain' },
    ],
    rivals: ['source', 'chain'],
    conditions: {
      key: 'C1 to C3 are trees with that many levels of supervisors, and N2 to N8 are that many peers.',
      meanings: {
        single: 'One agent, which hands no work on.',
        C1: 'A tree of agents, with 1 level of supervisors above the workers.',
        'C1-t':
          'A tree of agents, with 1 level of supervisors above the workers, each with a role of its own.',
        'C(\\d+)': 'A tree of agents, with $1 levels of supervisors above the workers.',
        'C(\\d+)-t':
          'A tree of agents, with $1 levels of supervisors above the workers, each with a role of its own.',
        'N(\\d+)': '$1 peer agents, with no supervisor.',
        'N(\\d+)-t': '$1 peer agents, with no supervisor, each with a role of its own.',
      },
    },
    simulatedBy: 'study',
  },
  recognises: (record) => splitterOf(record) !== null,
  isWorkingFile,
  eventLists: ['tool_calls', 'handoffs'],
  split: (record, file) => splitterOf(record)?.(record, file) ?? [],
  isWholeRun: () => true,
  makesRuns: (kind) => kind === 'trace' || kind === RECOVERED_TRACE,
  changesRuns: (kind) => kind === 'task' || kind === 'environment',
  joiner(shared) {
    const dataset = indexDataset(shared);
    return (family) => assembleFamily(family, dataset);
  },
  partsOf,
};
