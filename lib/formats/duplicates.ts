import { compareText, groupBy } from '@/lib/text/order';
import { isPackedRunsFile } from '@/lib/model/release';
import { digestOfStart, hasChosenId } from '@/lib/model/fingerprint';
import { digest } from '@/lib/model/id';
import { type Label, labelKey } from '@/lib/model/labels';
import type { Finding, Run } from '@/lib/model/run';
import { canonicalJson } from '@/lib/text/json';
import { addedLabels, withEarlierWork, withWorkOfReading } from './earlier-work';
import { inFileOrder } from './importer';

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

/** Whether a copy is from a packed release or a site, where it may be out of date, labelled or redacted. */
export function isPacked({ file }: Pick<Copy, 'file'>): boolean {
  return isPackedRunsFile(file);
}

const routeOf = ({ events }: Run): string =>
  JSON.stringify(events.flatMap((event) => (event.type === 'handoff' ? [[event.from, event.to]] : [])));

/** A label of a whole hop names it by number, so under an id that its author chose it passes to another copy only while that has the same hops so far. */
function withWorkOf(earlier: Run, run: Run, labels: readonly Label[]): Run {
  const isAligned = routeOf(run) === routeOf(earlier) || hasGrownFrom(earlier, run);
  if (!isAligned && !hasChosenId(run)) return withWorkOfReading(run, labels, earlier);
  const byKey = labels
    .filter((label) => label.statuses ?? label.limits ?? label.approvals)
    .map((label) => ({ ...label, hops: [] }));
  return withEarlierWork(run, isAligned ? labels : byKey, earlier);
}

function hasGrownFrom(earlier: Run, run: Run): boolean {
  return earlier.events.length > 0 && digestOfStart(earlier) === digestOfStart(run, earlier.events.length);
}

const SETTINGS = ['task', 'model', 'condition', 'defence', 'completed'] as const;

/** What happened in a run, without what anybody says of it. */
function contentOf(run: Run): string {
  return canonicalJson([
    SETTINGS.map((name) => run[name]),
    run.events,
    run.scores,
    run.dimensions,
    run.status,
  ]);
}

/** An id that an importer made, in a file that the importer did not read. */
const isConverted = ({ run, file }: Copy): boolean => !hasChosenId(run) && run.source_file !== file;

/** Whether a copy tells the same run as a copy that is no shorter, apart from what was added since. */
function isCopyOf(kept: Copy, copy: Copy): boolean {
  // What an importer makes of a source may have changed since that was converted.
  if (isConverted(kept) || isConverted(copy)) return true;
  const [{ run }, { run: longer }] = [copy, kept];
  if (run.events.length === longer.events.length) return contentOf(run) === contentOf(longer);
  return (
    SETTINGS.every((name) => run[name] === null || run[name] === longer[name]) &&
    digestOfStart(run) === digestOfStart(longer, run.events.length)
  );
}

function conflict(message: string): Finding {
  return { code: 'conflicting_duplicate', message, seq: null };
}

/** One run from its copies, with the labels of all. */
function merged(kept: Copy, others: readonly Copy[]): Run {
  // Late spans, or a session without its sub-agents' files, are a fragment of the run and no correction of it.
  const whole = others.find((copy) => isPacked(copy) && copy.run.events.length > kept.run.events.length)?.run;
  if (whole && kept.run.missing.length > 0) {
    const message = `${kept.run.source_file} holds only part of this run, so the published copy is shown. Load all of its source files.`;
    const findings = whole.findings.filter(({ code }) => code !== 'raw_record_missing');
    return { ...whole, findings: [...findings, { code: 'raw_record_missing', message, seq: null }] };
  }
  return others.reduce((run, copy) => {
    const labels = isPacked(copy) ? addedLabels(copy.run) : copy.run.labels;
    const rivals = labels.filter((label) =>
      run.labels.some(
        (own) => labelKey(own) === labelKey(label) && canonicalJson(own) !== canonicalJson(label),
      ),
    );
    const findings = (isPacked(copy) ? [] : rivals).map((label) =>
      conflict(`${copy.file} has other labels from ${labelKey(label)}. Those shown are from ${kept.file}.`),
    );
    const labelled = withWorkOf(copy.run, run, labels);
    return { ...labelled, findings: [...labelled.findings, ...findings] };
  }, kept.run);
}

/**
 * Makes one run of all the copies of it, from the longest. A packed copy gives way to any source file. Where runs
 * differ and yet share an id, the first by path keeps it, and each other gets an id that begins with it.
 */
export function keepOneOfEach(copies: readonly Copy[]): { runs: Run[]; duplicates: Duplicate[] } {
  const duplicates: Duplicate[] = [];
  const groups = [...groupBy(copies, ({ run }) => run.id)].sort(([a], [b]) => compareText(a, b));
  const runs = groups.flatMap(([id, group]) => {
    if (group.length === 1) return group[0].run;
    const byPath = inFileOrder(group);
    const ordered = byPath.toSorted(
      (a, b) =>
        Number(isPacked(a)) - Number(isPacked(b)) ||
        b.run.events.length - a.run.events.length ||
        Number(isConverted(a)) - Number(isConverted(b)),
    );
    const distinct: [Copy, ...Copy[]][] = [];
    for (const copy of ordered) {
      const same =
        distinct.find(([kept]) => isCopyOf(kept, copy)) ??
        (isPacked(copy) && !byPath.every(isPacked) ? distinct[0] : undefined);
      if (same) duplicates.push({ id, file: copy.file, keptFile: same[0].file });
      if (!same?.push(copy)) distinct.push([copy]);
    }

    const placeOf = (some: readonly Copy[]): number => Math.min(...some.map((copy) => byPath.indexOf(copy)));
    const [first] = distinct.sort((a, b) => placeOf(a) - placeOf(b));
    return distinct.map(([kept, ...others], at) => {
      const run = merged(kept, others);
      if (at === 0) return run;
      const own = `${id}~${digest(contentOf(kept.run), 8)}`;
      const message = `${kept.file} and ${first?.[0].file} hold different runs under the id ${id}. Both count, and this one is called ${own}.`;
      return { ...run, id: own, findings: [...run.findings, conflict(message)] };
    });
  });
  return { runs, duplicates };
}
