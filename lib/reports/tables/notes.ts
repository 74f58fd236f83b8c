import { SIMULATED } from '@/lib/sql/queries/facets';
import type { RunFilter } from '@/lib/sql/queries/filter';
import { labelSourcesText } from '@/lib/sql/queries/label-sources';
import { countOf } from '@/lib/text/numbers';
import { dimensionsOf } from './compile';
import type { Table } from './compute';
import { lacksSpread, NO_SPREAD } from './format';

export const BOUNDS =
  'A range stands where a hop without a label, or a call that the record does not settle, leaves some runs open. It goes from counting none of them to counting all, and its interval covers both ends.';

/** What must travel with a table wherever it is printed. */
export function notesOn(table: Table): string[] {
  return [...generalNotesOn(table), ...caveatsOn(table), ...table.warnings.map(({ message }) => message)];
}

export function caveatsOn({ columns }: Table): string[] {
  return [
    ...new Set(columns.flatMap(({ measure: { title, caveat } }) => (caveat ? `${title}: ${caveat}` : []))),
  ];
}

/** That it is simulated, and its filter, labels and methods. */
export function generalNotesOn(table: Table): string[] {
  const { definition, options, columns, rows, failedLeftOut } = table;
  const methods = new Set(
    rows.flatMap(({ cells }) => cells.flatMap(({ interval }) => interval?.method ?? [])),
  );
  return [
    definition.simulated && 'Simulated data.',
    dimensionsOf(definition).includes(SIMULATED) && 'Real and simulated runs are counted apart.',
    ...filterNotes(options.filter),
    ...labelNotes(table),
    rows.some(({ cells }) => cells.some(({ bounds }) => bounds)) && BOUNDS,
    methods.size > 0 && `95% intervals: ${[...methods].join('; ')}.`,
    rows.some(({ cells }) => cells.some(({ pairing }) => pairing)) &&
      'Differences are in percentage points. Up and down count the pairs that differ; p is from the exact McNemar test on them, given where each task has one pair, and no outcome in it is a mean of runs that differ.',
    columns.some(({ measure }, at) =>
      rows.some(({ cells }) => cells[at] && lacksSpread(measure, cells[at])),
    ) && NO_SPREAD,
    failedLeftOut > 0 && `${countOf(failedLeftOut, 'failed run is', 'failed runs are')} left out.`,
    ...(definition.notes ?? []),
  ].filter((note): note is string => Boolean(note));
}

export function filterNotes({ chosen, search }: RunFilter): string[] {
  const facets = Object.entries(chosen).map(
    ([name, values]) => `${name} = ${values.map((value) => value || 'unknown').join(' or ')}`,
  );
  return [
    ...(facets.length > 0 ? [`Only runs with ${facets.join('; ')}.`] : []),
    ...(search ? [`Only runs found by the search “${search}”.`] : []),
  ];
}

function labelNotes({ definition, options, sources: { loss, verdict } }: Table): string[] {
  if (definition.labels) return [`Labels from ${definition.labels}.`];
  if (!loss && !verdict)
    return ['Figures are from the traces’ own events and outcomes, whichever labels are chosen.'];
  const basis = options.filter.basis === 'reported' ? 'as reported by the judge' : 'by hop labels';
  return [
    ...(loss ? [`Losses ${basis}; labels from ${labelSourcesText(loss)}.`] : []),
    ...(verdict ? [`Verdicts from ${labelSourcesText(verdict)}.`] : []),
  ];
}
