import type * as z from 'zod';
import { type Assembly, inFileOrder, type Part } from '@/lib/formats/importer';
import { canonicalJson } from '@/lib/text/json';
import { groupBy } from '@/lib/text/order';
import type { Finding, Run } from '@/lib/model/run';
import { type Dataset, indexDataset } from './dataset';
import { withConventions } from './defences';
import { covers, traceFileOf, withLateFiles } from './finished';
import { runsJudgedBy, type TraceFile } from './join';
import { FINISHED_RUN, givenVerdictSchema, type rawSchema, RECOVERED_TRACE, recoveredSchema } from './raw';
import { type ReportVerdict, verdictSchema } from './report';
import { buildRun } from './run';
import { idOf, traceOf } from './trace';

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

/** A finished run's copy of a verdict may be redacted, so it gives way to the reports that it came from. */
function withoutCopies(verdicts: readonly JoinedVerdict[]): JoinedVerdict[] {
  const originals = verdicts.filter(({ value }) => value.run_id === null);
  const reports = new Set(originals.flatMap(({ value }) => value.summaries.map(({ id }) => id)));
  return verdicts.filter(
    ({ value: { run_id, summaries } }) =>
      run_id === null || summaries.length === 0 || summaries.some(({ id }) => !reports.has(id)),
  );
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
  const traces = [...ofKind('trace'), ...ofKind(RECOVERED_TRACE)].map(
    (part): TraceFile & { data: unknown } => {
      const { id, trace: data } =
        part.kind === RECOVERED_TRACE ? recoveredSchema.parse(part.data) : { id: null, trace: part.data };
      const trace = traceOf(data);
      return { id: id ?? idOf(trace), file: part.file, trace, data };
    },
  );
  const finished = ofKind(FINISHED_RUN).map(({ data }) => data as Run);
  const judgeable = [...traces, ...finished.map(traceFileOf)];
  const verdicts = ofKind('verdict').map(({ file, data }): JoinedVerdict => {
    const value = verdictSchema.parse(data);
    return { file, given: givenVerdictSchema.parse(data), value, runIds: runsJudgedBy(value, judgeable) };
  });
  const verdictsByRun = groupBy(verdicts, ({ runIds }) => (runIds.length === 1 ? runIds[0] : undefined));
  const recovered = indexDataset(parts);

  const verdictsOn = (id: string): JoinedVerdict[] => distinct(withoutCopies(verdictsByRun.get(id) ?? []));

  const built = traces.map(({ data, ...traceFile }): Run => {
    const caseId = traceFile.trace.case_id;
    const task = loaded.taskOf(caseId) ?? recovered.taskOf(caseId);
    const environment = loaded.environmentOf(caseId, task) ?? recovered.environmentOf(caseId, task);
    const own = verdictsOn(traceFile.id);
    const run = buildRun({
      ...traceFile,
      task: task?.value ?? null,
      environment: environment?.value ?? null,
      verdicts: own.map(({ value }) => value),
    });
    for (const [what, used] of Object.entries({
      'this task': task,
      'this task’s environment': environment,
    })) {
      if (!used?.rivals.length) continue;
      const message = `${used.rivals.join(', ')} and ${used.file} define ${what} differently. The last is used.`;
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

  // A trace takes the place of a finished copy only if that loses none of the copy's reports, nor its task.
  const kept = finished
    .filter((copy) => !built.some((run) => run.id === copy.id && covers(run, copy)))
    .map((copy) => {
      const task = loaded.taskOf(copy.task ?? '');
      const environment = loaded.environmentOf(copy.task ?? '', task);
      const late = verdictsOn(copy.id).map(({ value }) => value);
      return withLateFiles(copy, late, { task: task !== undefined, environment: environment !== undefined });
    });
  const runs = [...built.filter(({ id }) => !kept.some((copy) => copy.id === id)), ...kept];
  return {
    runs: runs.map(withConventions),
    unmatched: distinct(verdictsByRun.get(undefined) ?? []).map(withoutRun),
  };
}
