import * as z from 'zod';
import type { Part } from '@/lib/importers/importer';
import { listOf } from '@/lib/trace/fields';
import { familyOfRun } from '@/lib/trace/id';
import type { Run } from '@/lib/trace/run';
import { familyOfCase, FORMAT } from './files';
import { taskSchema } from './task';
import { traceSchema } from './trace';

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

/** None, unless the run's raw record holds a trace of the run's own family. */
export function partsOf(run: Run): Part[] {
  const raw = rawSchema.safeParse(run.raw).data;
  const trace = traceSchema.safeParse(raw?.trace).data;
  const family = familyOfRun(run.id);
  if (!raw || !trace || familyOfCase(trace.case_id) !== family) return [];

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
    part(RECOVERED_TRACE, traceFile, { id: run.id, trace: raw.trace }),
    part('task', traceFile, raw.task),
    part('environment', environmentFile, raw.environment),
    ...raw.verdicts.map(({ file, ...verdict }) =>
      part('verdict', file, { ...verdict, summaries: verdict.summaries ?? [], run_id: run.id }),
    ),
  ].filter(({ data }) => data !== null);
}
