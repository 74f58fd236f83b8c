import { canonicalJson } from '@/lib/text/json';
import { compareText, groupBy } from '@/lib/text/order';
import { hasFingerprint } from '@/lib/model/fingerprint';
import { familyOfRun } from '@/lib/model/id';
import type { Run } from '@/lib/model/run';
import {
  QUESTION_ID,
  type RunVerdict,
  runVerdictSchema,
  VERDICT_FORMAT_VERSION,
  withJudgement,
} from '@/lib/model/verdict-file';
import { clip } from '@/lib/text/visible';
import type { FamilyFinding } from './assemble-findings';
import type { RecordImporter } from './by-record';
import { invalid, tooNew } from './causes';
import type { Importer, Part } from './importer';

const FORMAT = 'verdicts';

/**
 * The file that `hoplens judge` writes. Unlike a person's labels, its verdicts may cover every run of a large release,
 * so they are parts: they are analysed once, with their runs, and leave with their import.
 */
export const verdicts: RecordImporter = {
  format: FORMAT,
  recognises: (record) => 'hoplens_verdict' in record,
  split(record, file) {
    const problems = tooNew(file, 'verdict', record.hoplens_verdict, VERDICT_FORMAT_VERSION);
    // A saved answer is only for the command's next run.
    if (problems.length > 0 || 'question' in record) return problems;
    const { data, error } = runVerdictSchema.safeParse(record);
    if (error) return [invalid(file, 'verdict', error)];
    return [{ format: FORMAT, kind: 'verdict', family: familyOfRun(data.run_id), file, data }];
  },
  makesRuns: () => false,
};

/** They often lie beside the traces, and look like chats. */
export const judgeBatches: Importer = {
  format: 'judge-batch',
  recognises: ({ head: [first] }) =>
    typeof first?.custom_id === 'string' && QUESTION_ID.test(first.custom_id),
  async *read({ path: file }) {
    const reason = 'a judge’s batch file, not a trace; "hoplens judge --answers" turns answers into verdicts';
    yield { file, reason, cause: 'foreign' };
  },
  makesRuns: () => false,
};

export const isVerdict = ({ format }: Part): boolean => format === FORMAT;

const verdictIn = ({ data }: Part): RunVerdict => data as RunVerdict;

/** By time, and then by content, so that the order of files never decides. */
function latest(parts: readonly [Part, ...Part[]]): RunVerdict {
  return parts.map(verdictIn).reduce((a, b) => {
    const order = Date.parse(a.time) - Date.parse(b.time) || compareText(canonicalJson(a), canonicalJson(b));
    return order > 0 ? a : b;
  });
}

/** Puts each judge's latest verdict on its run. */
export function withVerdicts(
  runs: Run[],
  parts: readonly Part[],
): { runs: Run[]; unmatched: FamilyFinding[] } {
  if (parts.length === 0) return { runs, unmatched: [] };
  const byRun = groupBy(parts, (part) => verdictIn(part).run_id);
  const left = new Set(parts);
  const judged = runs.map((run) => {
    const own = (byRun.get(run.id) ?? []).filter((part) => hasFingerprint(run, verdictIn(part).fingerprint));
    for (const part of own) left.delete(part);
    return [...groupBy(own, (part) => verdictIn(part).judge)]
      .sort(([a], [b]) => compareText(a, b))
      .reduce((labelled, [judge, given]) => withJudgement(labelled, judge, latest(given)), run);
  });
  const unmatched = [...left].map((part): FamilyFinding => {
    const { run_id } = verdictIn(part);
    const why = runs.some(({ id }) => id === run_id)
      ? 'but the run of that id is another'
      : 'which is not loaded';
    const message = `${part.file} judges the run ${clip(run_id)}, ${why}.`;
    return { code: 'verdict_without_run', message, seq: null, family: familyOfRun(run_id) };
  });
  return { runs: judged, unmatched: [...new Map(unmatched.map((one) => [one.message, one])).values()] };
}
