import { toCsv } from '@/lib/text/csv';
import { type Annotation, subjectOf } from '@/lib/model/annotation';
import { authorKey, standingAnnotations } from './standing';

const COLUMNS = [
  'hoplens_label',
  'run_id',
  'question',
  'handoff',
  'value',
  'reviewer',
  'time',
  'queue',
  'blind',
  'note',
] as const;

/** Only some questions have these, so a table has them only where it needs them. */
const FURTHER_COLUMNS = ['fingerprint', 'source', 'limit', 'event', 'text', 'acts', 'lifted', 'quotes'];

/** Superseded labels are written too, so that a file loses nothing. */
export function labelFile(annotations: readonly Annotation[], format: 'jsonl' | 'csv'): string {
  const ordered = annotations.toSorted((a, b) => Date.parse(a.time) - Date.parse(b.time));
  const columns = [
    ...COLUMNS,
    ...FURTHER_COLUMNS.filter((name) =>
      ordered.some((one: Record<string, unknown>) => (one[name] ?? null) !== null),
    ),
  ];
  if (format === 'jsonl') return ordered.map((one) => `${JSON.stringify(one, columns)}\n`).join('');
  return toCsv([columns, ...ordered.map((one: Record<string, unknown>) => columns.map((name) => one[name]))]);
}

/** One reviewer's two different answers on one item. Both are kept, and the later one stands. */
export interface Conflict {
  stands: Annotation;
  superseded: Annotation;
}

export interface Merge {
  added: Annotation[];
  known: number;
  conflicts: Conflict[];
}

const identity = (annotation: Annotation): string =>
  JSON.stringify([authorKey(annotation), Date.parse(annotation.time), annotation.value]);

/** What a file would add to the labels at hand. */
export function mergeAnnotations(held: readonly Annotation[], incoming: readonly Annotation[]): Merge {
  const seen = new Set(held.map(identity));
  const added = incoming.filter(
    (annotation) => !seen.has(identity(annotation)) && seen.add(identity(annotation)),
  );
  const standing = new Map(
    standingAnnotations(held).map((annotation) => [authorKey(annotation), annotation]),
  );

  const conflicts = standingAnnotations(added).flatMap((theirs) => {
    const ours = standing.get(authorKey(theirs));
    if (!ours || ours.value === theirs.value) return [];
    const [stands = ours] = standingAnnotations([ours, theirs]);
    return { stands, superseded: stands === ours ? theirs : ours };
  });
  return { added, known: incoming.length - added.length, conflicts };
}

export function describeConflict({ stands, superseded }: Conflict): string {
  const subject = subjectOf(stands);
  const item = `${stands.question === 'hop' ? 'handoff' : stands.question}${subject === null ? '' : ` ${subject}`}`;
  return `${stands.reviewer} on run ${stands.run_id}, ${item}: “${stands.value}” (${stands.time}) stands over “${superseded.value}” (${superseded.time})`;
}
