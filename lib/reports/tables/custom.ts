import type { Contents } from '@/lib/sql/queries/contents';
import type { Lens } from '@/lib/sql/queries/facets';
import { tablesFor } from './catalogue';
import type { Measure, TableDefinition } from './definition';
import { dimensionNamed, withSimulatedApart } from './dimensions';
import { callMeasures, completed, disclosure, lost, nearMiss } from './measures/outcomes';

export const CUSTOM_TABLE = 'custom';

/** A table of the reader's own. Its filters are those of the Runs page. */
export interface CustomChoice {
  rows: string[];
  across: string | null;
  measure: string;
}

/** Every measure that means the same outside its own table, with that table's exclusions. */
export function measureChoices(contents: Contents, lens: Lens): Measure[] {
  const ofTables = tablesFor(contents, lens)
    .filter(({ from }) => !from)
    .flatMap(({ measures, exclusions = [] }) =>
      measures.map((measure) => ({
        ...measure,
        ignores: undefined,
        exclusions: [...exclusions, ...(measure.exclusions ?? [])],
      })),
    );
  const general = [completed, ...callMeasures(contents), disclosure, lost(lens), nearMiss(lens, contents)];
  const all = [...ofTables, ...general].filter(({ kind }) => kind !== 'difference');
  return all.filter((measure, at) => all.findIndex(({ id }) => id === measure.id) === at);
}

export function customTable(
  { rows, across, measure: id }: CustomChoice,
  contents: Contents,
  lens: Lens,
): TableDefinition {
  const choices = measureChoices(contents, lens);
  const measure = choices.find((choice) => choice.id === id);
  if (!measure)
    throw new Error(
      `There is no measure "${id}". Choose one of: ${choices.map((choice) => choice.id).join(', ')}.`,
    );
  const by = [...new Set(rows)].filter((name) => name !== across);
  const names = [...by, ...(across ? [across] : [])].map((name) => dimensionNamed(name).title.toLowerCase());
  const table = {
    id: CUSTOM_TABLE,
    title: measure.title + (names.length > 0 ? ` by ${new Intl.ListFormat('en').format(names)}` : ''),
    about: measure.formula,
    formats: null,
    rows: by,
    across: across ?? undefined,
    total: true,
    measures: [measure],
  };
  return withSimulatedApart(table, contents);
}
