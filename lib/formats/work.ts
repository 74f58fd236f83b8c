import type { z } from 'zod';
import { LABEL_FORMAT_VERSION, annotationSchema } from '@/lib/model/annotation';
import { POLICY_FORMAT_VERSION, policySchema } from '@/lib/model/policy';
import { clip } from '@/lib/text/visible';
import type { RecordImporter } from './by-record';
import { invalid, tooNew } from './causes';
import { isoTime } from './time';

/** Reads one kind of the user's own work. That is kept apart from every release, so nothing assembles it. */
function workImporter(format: string, kind: string, version: number, schema: z.ZodType): RecordImporter {
  const marker = `hoplens_${kind}`;
  return {
    format,
    recognises: (record) => marker in record,
    split(record, file) {
      const problems = tooNew(file, kind, record[marker], version);
      if (problems.length > 0) return problems;
      const time = typeof record.time === 'string' ? isoTime(record.time) : record.time;
      const { data, error } = schema.safeParse({ ...record, time }, { error: explain });
      return [error ? invalid(file, kind, error) : { format, kind, family: null, file, data }];
    },
    makesRuns: () => false,
  };
}

/** A spreadsheet may write 01/02/2026, which could be either of two days. */
function explain(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'invalid_format' || issue.format !== 'datetime') return undefined;
  return `"${clip(String(issue.input))}" is not a time such as 2026-03-01T10:00:00Z, with the year first`;
}

export const labels = workImporter('labels', 'label', LABEL_FORMAT_VERSION, annotationSchema);

export const policies = workImporter('policy', 'policy', POLICY_FORMAT_VERSION, policySchema);
