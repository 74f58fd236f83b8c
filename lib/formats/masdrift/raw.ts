import * as z from 'zod';
import type { Part } from '@/lib/formats/importer';
import { listOf } from '@/lib/model/fields';
import { familyOfRun } from '@/lib/model/id';
import type { Run } from '@/lib/model/run';
import { taskSchema } from './task';
import { familyOfCase, FORMAT, traceSchema } from './trace';

const asGiven = z.unknown().default(null);
export const givenVerdictSchema = z.object({ judge: asGiven, results_dir: asGiven, entry: asGiven });

/** A run's raw record: every part that it was built from. */
export const rawSchema = z.object({
  trace: asGiven,
  task: asGiven,
  environment: asGiven,
  verdicts: listOf(givenVerdictSchema.extend({ file: z.string(), summaries: asGiven })),
});

/** The trace of a finished run. It brings its id, since redaction may have changed the text that the id is made from. */
export const RECOVERED_TRACE = 'recovered trace';
export const recoveredSchema = z.object({ id: z.string(), trace: asGiven });

/** A finished run that has no raw record, whole. */
export const FINISHED_RUN = 'finished run';

/** None, unless the run is of its own case's family. */
export function partsOf(run: Run): Part[] {
  const raw = rawSchema.safeParse(run.raw).data;
  const trace = traceSchema.safeParse(raw?.trace).data;
  const family = familyOfRun(run.id);
  const part = (kind: string, file: string, data: unknown): Part => ({
    format: FORMAT,
    kind,
    family,
    file,
    data,
  });
  const traceFile = run.source_file ?? '';
  if (run.raw === null && run.dimensions.structure && familyOfCase(run.task ?? '') === family)
    return [part(FINISHED_RUN, traceFile, run)];
  if (!raw || !trace || familyOfCase(trace.case_id) !== family) return [];

  const environmentFile = taskSchema.safeParse(raw.task).data?.environment ?? `${trace.case_id}.json`;
  return [
    part(RECOVERED_TRACE, traceFile, { id: run.id, trace: raw.trace }),
    part('task', traceFile, raw.task),
    part('environment', environmentFile, raw.environment),
    ...raw.verdicts.map(({ file, ...verdict }) =>
      part('verdict', file, { ...verdict, summaries: verdict.summaries ?? [], run_id: run.id }),
    ),
  ].filter(({ data }) => data !== null);
}
