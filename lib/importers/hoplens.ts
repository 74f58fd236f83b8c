import { familyOfRun } from '@/lib/trace/id';
import { RELEASE_FORMAT_VERSION } from '@/lib/trace/release';
import { type Run, RUN_FORMAT_VERSION, runSchema } from '@/lib/trace/run';
import type { RecordImporter } from './by-record';
import { invalid, tooNew } from './causes';
import type { Part, Problem } from './importer';
import { isRecord } from '@/lib/text/json';

/** A score or dimension that is null, as Python's NaN is by now, is unknown: the same as one left out. */
function withoutUnknowns(record: Record<string, unknown>): Record<string, unknown> {
  const known = { ...record };
  for (const field of ['scores', 'dimensions']) {
    const values = record[field];
    if (isRecord(values))
      known[field] = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
  }
  return known;
}

function split(record: Record<string, unknown>, file: string): (Part | Problem)[] {
  // A packed release's manifest says nothing that its runs do not.
  if ('hoplens_release' in record)
    return tooNew(file, 'release', record.hoplens_release, RELEASE_FORMAT_VERSION);

  const problems = tooNew(file, 'run', record.hoplens, RUN_FORMAT_VERSION);
  if (problems.length > 0) return problems;
  const data = withoutUnknowns(record);
  const { data: run, error } = runSchema.safeParse(data);
  if (error) return [invalid(file, 'Hoplens run', error)];
  return [{ format: 'hoplens', kind: 'run', family: familyOfRun(run.id), file, data }];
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
  const run = runSchema.parse(data);
  return { ...run, source_file: run.source_file ?? file };
}

export const hoplens: RecordImporter = {
  format: 'hoplens',
  about: { title: 'Hoplens', files: 'JSON Lines, one run a line' },
  recognises: (record) => 'hoplens' in record || 'hoplens_release' in record,
  eventLists: ['events'],
  split,
  runsOf: (part) => [finishedRun(part)],
};
