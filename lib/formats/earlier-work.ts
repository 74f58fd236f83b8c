import { takesPolicy } from '@/lib/model/policy';
import { type Label, labelKey } from '@/lib/model/labels';
import type { Run } from '@/lib/model/run';

/** Gives a run what was added to an earlier copy, and so is in none of its parts: these labels, and a policy. */
export function withEarlierWork(run: Run, labels: readonly Label[], { boundary, limits }: Run): Run {
  const added = labels.filter(
    ({ source, name }) => !run.labels.some((own) => own.source === source && own.name === name),
  );
  const labelled = { ...run, labels: [...run.labels, ...added] };
  if (!boundary?.policy || run.boundary?.policy || !takesPolicy(run)) return labelled;
  const required_tools = run.boundary?.required_tools ?? boundary.required_tools;
  return { ...labelled, boundary: { ...boundary, required_tools }, limits };
}

/** The labels that no report gave, and that assembling the run again would therefore lose. */
export function addedLabels({ labels, reports }: Run): Label[] {
  return labels.filter((label) => reports.every((report) => report.labels !== labelKey(label)));
}
