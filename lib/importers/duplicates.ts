import { compareText, groupBy } from '@/lib/text/order';
import { isPackedRunsFile } from '@/lib/trace/release';
import type { Run } from '@/lib/trace/run';
import { canonicalJson } from '@/lib/text/json';
import { withEarlierWork } from './earlier-work';
import { inFileOrder } from './order';

/** A run and the file that it was just read from, which for a converted run is not its `source_file`. */
export interface Copy {
  run: Run;
  file: string;
}

export interface Duplicate {
  id: string;
  file: string;
  keptFile: string;
}

const contentOf = (run: Run): string => canonicalJson({ ...run, source_file: null });

/** Whether a copy is from a packed release or a site, where it may be out of date, labelled or redacted. */
export function isPacked({ file }: Pick<Copy, 'file'>): boolean {
  return isPackedRunsFile(file);
}

const routeOf = ({ events }: Run): string =>
  JSON.stringify(events.flatMap((event) => (event.type === 'handoff' ? [[event.from, event.to]] : [])));

/** A label of a whole hop names it by number, so it goes to the source only while that has the same hops so far. */
function inPlaceOf(packed: Run, source: Run): Run {
  // Late spans, or a session without its sub-agents' files, are a fragment of the run and no correction of it.
  if (source.missing.length > 0 && source.events.length < packed.events.length) {
    const message = `${source.source_file} holds only part of this run, so the published copy is shown. Load all of its source files.`;
    const findings = packed.findings.filter(({ code }) => code !== 'raw_record_missing');
    return { ...packed, findings: [...findings, { code: 'raw_record_missing', message, seq: null }] };
  }
  const labels = routeOf(source).startsWith(routeOf(packed).slice(0, -1))
    ? packed.labels
    : packed.labels
        .map((label) => ({ ...label, hops: [] }))
        .filter((label) => label.statuses ?? label.limits ?? label.approvals);
  return withEarlierWork(
    source,
    labels.filter((label) => label.source === 'reviewer'),
    packed,
  );
}

/**
 * Keeps the first copy of each id by path, and gives it a finding for each other copy that differs from it.
 * A packed copy gives way to any source file, and is no rival to it.
 */
export function keepOneOfEach(copies: readonly Copy[]): { runs: Run[]; duplicates: Duplicate[] } {
  const duplicates: Duplicate[] = [];
  const groups = [...groupBy(copies, ({ run }) => run.id)].sort(([a], [b]) => compareText(a, b));
  const runs = groups.map(([id, group]) => {
    if (group.length === 1) return group[0].run;
    const ordered = inFileOrder(group);
    const replaced = ordered.every(isPacked) ? [] : ordered.filter(isPacked);
    const [kept = group[0], ...others] = ordered.filter((copy) => !replaced.includes(copy));
    for (const { file } of [...others, ...replaced]) duplicates.push({ id, file, keptFile: kept.file });

    const content = contentOf(kept.run);
    const rivals = new Set(others.filter(({ run }) => contentOf(run) !== content).map(({ file }) => file));
    const findings = [...rivals].map((file) => ({
      code: 'conflicting_duplicate',
      message: `${file} holds a different run under the same id. The one shown is from ${kept.file}.`,
      seq: null,
    }));
    const run = replaced[0] ? inPlaceOf(replaced[0].run, kept.run) : kept.run;
    return { ...run, findings: [...run.findings, ...findings] };
  });
  return { runs, duplicates };
}
