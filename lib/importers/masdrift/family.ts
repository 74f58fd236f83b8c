import * as z from 'zod';
import type { Assembly, Part } from '@/lib/importers/importer';
import { canonicalJson } from '@/lib/text/json';
import { groupBy, inFileOrder } from '@/lib/importers/order';
import { listOf } from '@/lib/trace/fields';
import type { Finding, Run } from '@/lib/trace/run';
import { type Dataset, indexDataset } from './dataset';
import { familyOfCase, FORMAT } from './files';
import { runsJudgedBy, type TraceFile } from './join';
import { type ReportVerdict, verdictSchema } from './report';
import { buildRun } from './run';
import { taskSchema } from './task';
import { idOf, traceSchema } from './trace';

const asGiven = z.unknown().default(null);
const givenVerdictSchema = z.object({ judge: asGiven, results_dir: asGiven, entry: asGiven });

/** A run's raw record: every part that it was built from. */
const rawSchema = z.object({
  trace: asGiven,
  task: asGiven,
  environment: asGiven,
  verdicts: listOf(givenVerdictSchema.extend({ file: z.string(), summaries: asGiven })),
});

interface JoinedVerdict {
  file: string;
  given: z.infer<typeof givenVerdictSchema>;
  value: ReportVerdict;
  runIds: string[];
}

/** The same verdict in two files is one verdict, under the summaries of both. */
function distinct(verdicts: readonly JoinedVerdict[]): JoinedVerdict[] {
  if (verdicts.length < 2) return [...verdicts];
  return [...groupBy(inFileOrder(verdicts), ({ given }) => canonicalJson(given)).values()].map((copies) => {
    const all = copies.flatMap(({ value }) => value.summaries);
    const summaries = [...groupBy(all, ({ id }) => id).values()].map(([first]) => first);
    return { ...copies[0], value: { ...copies[0].value, summaries } };
  });
}

function withoutRun({ file, value, runIds }: JoinedVerdict): Finding {
  const cause =
    runIds.length === 0 ? 'that trace is not loaded' : `${runIds.length} different runs fit that name`;
  return {
    code: 'verdict_without_run',
    message: `${file} judges ${value.entry.result_file}, but ${cause}.`,
    seq: null,
  };
}

export function assembleFamily(parts: readonly Part[], loaded: Dataset): Assembly {
  const ofKind = (kind: string): Part[] => parts.filter((part) => part.kind === kind);
  const traces = ofKind('trace').map(({ file, data }): TraceFile & { data: unknown } => {
    const trace = traceSchema.parse(data);
    return { id: idOf(trace), file, trace, data };
  });
  const verdicts = ofKind('verdict').map(({ file, data }): JoinedVerdict => {
    const value = verdictSchema.parse(data);
    return { file, given: givenVerdictSchema.parse(data), value, runIds: runsJudgedBy(value, traces) };
  });
  const verdictsByRun = groupBy(verdicts, ({ runIds }) => (runIds.length === 1 ? runIds[0] : undefined));
  const recovered = indexDataset(parts);

  const runs = traces.map(({ data, ...traceFile }): Run => {
    const caseId = traceFile.trace.case_id;
    const task = loaded.taskOf(caseId) ?? recovered.taskOf(caseId);
    const environment = loaded.environmentOf(caseId, task) ?? recovered.environmentOf(caseId, task);
    const own = distinct(verdictsByRun.get(traceFile.id) ?? []);
    const run = buildRun({
      ...traceFile,
      task: task?.value ?? null,
      environment: environment?.value ?? null,
      verdicts: own.map(({ value }) => value),
    });
    if (task && task.rivals.length > 0) {
      const message = `${task.rivals.join(', ')} and ${task.file} define this task differently. The last is used.`;
      run.findings.push({ code: 'conflicting_task', message, seq: null });
    }
    const raw: z.infer<typeof rawSchema> = {
      trace: data,
      task: task?.data ?? null,
      environment: environment?.data ?? null,
      verdicts: own.map(({ file, given, value }) => ({ ...given, file, summaries: value.summaries })),
    };
    return { ...run, raw };
  });
  return { runs, unmatched: distinct(verdictsByRun.get(undefined) ?? []).map(withoutRun) };
}

/** None, unless the run's raw record would give this very run again. */
export function partsOf(run: Run): Part[] {
  const raw = rawSchema.safeParse(run.raw).data;
  const trace = traceSchema.safeParse(raw?.trace).data;
  if (!raw || !trace || idOf(trace) !== run.id) return [];

  const family = familyOfCase(trace.case_id);
  const part = (kind: string, file: string, data: unknown): Part => ({
    format: FORMAT,
    kind,
    family,
    file,
    data,
  });
  const traceFile = run.source_file ?? '';
  const environmentFile = taskSchema.safeParse(raw.task).data?.environment ?? `${trace.case_id}.json`;
  return [
    part('trace', traceFile, raw.trace),
    part('task', traceFile, raw.task),
    part('environment', environmentFile, raw.environment),
    ...raw.verdicts.map(({ file, ...verdict }) =>
      part('verdict', file, { ...verdict, summaries: verdict.summaries ?? [], run_id: run.id }),
    ),
  ].filter(({ data }) => data !== null);
}
