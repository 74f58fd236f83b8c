// A packed release keeps raw records in files of their own, so that opening a run fetches none.
import * as z from 'zod';
import { fileName } from '@/lib/io/paths';
import { familyOfRun } from '@/lib/model/id';
import { RELEASE_FORMAT_VERSION } from '@/lib/model/release';
import type { Run } from '@/lib/model/run';
import { invalid, tooNew } from './causes';
import type { Part, Problem } from './importer';

export const rawRecordSchema = z.object({
  hoplens_raw: z.literal(RELEASE_FORMAT_VERSION),
  id: z.string(),
  /** The file of its run. Another release may have the same run with other secrets removed. */
  runs: z.string(),
  raw: z.unknown(),
});

const KIND = 'raw record';

/** `raw` is JSON already. */
export function rawRecordLine(id: string, runs: string, raw: string): string {
  return `${JSON.stringify({ hoplens_raw: RELEASE_FORMAT_VERSION, id, runs }).slice(0, -1)},"raw":${raw}}`;
}

export function splitRawRecord(record: Record<string, unknown>, file: string): (Part | Problem)[] {
  const problems = tooNew(file, 'release', record.hoplens_raw, RELEASE_FORMAT_VERSION);
  if (problems.length > 0) return problems;
  const { data, error } = rawRecordSchema.safeParse(record);
  return [
    error
      ? invalid(file, KIND, error)
      : { format: 'hoplens', kind: KIND, family: familyOfRun(data.id), file, data },
  ];
}

/** The parts with each raw record back in its run. */
export function withRawRecords(parts: readonly Part[]): readonly Part[] {
  const records = new Map<string, unknown>();
  for (const { kind, data } of parts) {
    if (kind !== KIND) continue;
    const { runs, id, raw } = data as z.output<typeof rawRecordSchema>;
    records.set(`${fileName(runs)}/${id}`, raw);
  }
  if (records.size === 0) return parts;
  return parts.flatMap((part) => {
    if (part.kind === KIND) return [];
    const run = part.data as Run;
    const raw = part.format === 'hoplens' ? records.get(`${fileName(part.file)}/${run.id}`) : undefined;
    return raw === undefined ? part : { ...part, data: { ...run, raw } };
  });
}
