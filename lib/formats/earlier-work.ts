import { RUN_QUESTIONS } from '@/lib/model/annotation';
import { takesPolicy } from '@/lib/model/policy';
import { type Label, labelKey } from '@/lib/model/labels';
import { traceLineage } from '@/lib/model/lineage';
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

/** The label, with its hops numbered as another reading of the run has them. `numbers` has undefined for a hop that is gone. */
function renumbered(label: Label, numbers: ReadonlyMap<number, number | undefined>): Label {
  const moved = (hop: number): number | undefined => (numbers.has(hop) ? numbers.get(hop) : hop);
  const hops = label.hops.flatMap((rating) => {
    const hop = moved(rating.hop);
    return hop === undefined ? [] : { ...rating, hop };
  });
  const verdicts = RUN_QUESTIONS.flatMap((question) => {
    const verdict = label[question];
    return verdict?.hop ? [[question, { ...verdict, hop: moved(verdict.hop) ?? null }] as const] : [];
  });
  return { ...label, hops, ...Object.fromEntries(verdicts) };
}

/**
 * Like `withEarlierWork`, for an earlier reading of the run or of one of its traces. A label of a hop names it by number,
 * and follows it by its key. One whose handoff is gone is kept in a finding.
 */
export function withWorkOfReading(run: Run, labels: readonly Label[], earlier: Run): Run {
  if (labels.length === 0) return withEarlierWork(run, labels, earlier);
  const now = new Map(traceLineage(run.events).hops.map(({ key, hop }) => [key, hop]));
  const before = traceLineage(earlier.events).hops;
  const numbers = new Map(before.map(({ key, hop }) => [hop, now.get(key)]));
  const lost = labels.flatMap((label) =>
    label.hops.flatMap(({ hop, status }) => {
      const gone = before[hop - 1];
      if (!gone || now.has(gone.key)) return [];
      const { from, to } = gone.handoff;
      const message = `${labelKey(label)} rated the handoff from ${from} to ${to} as ${status}, and this run no longer has it.`;
      return { code: 'label_fits_nothing', message, seq: null };
    }),
  );
  const moved = labels.map((label) => renumbered(label, numbers));
  // One reviewer may have labelled several of a conversation's traces.
  const joined = run.labels.map((own) => {
    const more = earlier.id === run.id ? undefined : moved.find((label) => labelKey(label) === labelKey(own));
    const hops = more?.hops.filter(({ hop }) => own.hops.every((rating) => rating.hop !== hop)) ?? [];
    return hops.length > 0 ? { ...own, hops: [...own.hops, ...hops] } : own;
  });
  const findings = lost.filter(({ message }) => run.findings.every((own) => own.message !== message));
  return withEarlierWork(
    { ...run, labels: joined, findings: [...run.findings, ...findings] },
    moved,
    earlier,
  );
}
