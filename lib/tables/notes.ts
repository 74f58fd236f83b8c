import { DEFAULT_LABELS, UNREVIEWED_LABELS } from '@/lib/analysis/boundary';
import type { Table } from './compute';
import { lacksSpread, NO_SPREAD } from './format';
import { gathered } from './per-run';

const SOURCES = new Map([
  [DEFAULT_LABELS, 'the first source available'],
  [UNREVIEWED_LABELS, 'the first source available other than a reviewer'],
]);

/** What must travel with a table wherever it is printed. */
export function notesOn(table: Table, simulated: boolean): string[] {
  return [
    ...generalNotesOn(table, simulated),
    ...caveatsOn(table),
    ...table.warnings.map(({ message }) => message),
  ];
}

export function caveatsOn({ columns }: Table): string[] {
  return [
    ...new Set(columns.flatMap(({ measure: { title, caveat } }) => (caveat ? `${title}: ${caveat}` : []))),
  ];
}

/** That it is simulated, and its filter, labels and methods. */
export function generalNotesOn({ definition, options, columns, rows }: Table, simulated: boolean): string[] {
  const { labels, basis, chosen } = options.filter;
  const limits = Object.entries(chosen).map(
    ([name, values]) => `${name} = ${values.map((value) => value || 'unknown').join(' or ')}`,
  );
  const methods = new Set(
    rows.flatMap(({ cells }) => cells.flatMap(({ interval }) => interval?.method ?? [])),
  );
  const usesLabels =
    !definition.from && columns.some(({ measure }) => /\b[lv]\./.test(gathered(measure.k).columns));
  const source = SOURCES.get(labels) ?? labels.replace(':', ' ');
  return [
    simulated && 'Simulated data.',
    limits.length > 0 && `Only runs with ${limits.join('; ')}.`,
    usesLabels &&
      `Losses ${basis === 'reported' ? 'as reported by the judge' : 'by hop labels'}; labels from ${source}.`,
    methods.size > 0 && `95% intervals: ${[...methods].join('; ')}.`,
    rows.some(({ cells }) => cells.some(({ pairing }) => pairing)) &&
      'Differences are in percentage points. Up and down count the pairs that differ; p is from the exact McNemar test on them, given where each task has one pair.',
    columns.some(({ measure }, at) =>
      rows.some(({ cells }) => cells[at] && lacksSpread(measure, cells[at])),
    ) && NO_SPREAD,
    options.omitFailed && 'Failed runs are left out.',
    ...(definition.notes ?? []),
  ].filter((note): note is string => Boolean(note));
}
