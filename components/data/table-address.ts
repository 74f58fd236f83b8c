import type { inferParserType } from 'nuqs/server';
import * as z from 'zod';
import { readParams } from '@/components/view/location';
import { type Params, TABLES } from '@/components/view/params';
import type { Contents } from '@/lib/sql/queries/contents';
import { type Lens, SIMULATED } from '@/lib/sql/queries/facets';
import { filterParams } from '@/lib/sql/queries/filter';
import { tableOptions, tablesFor } from '@/lib/reports/tables/catalogue';
import type { CellAddress } from '@/lib/reports/tables/compile';
import { CUSTOM_TABLE, type CustomChoice, customTable, measureChoices } from '@/lib/reports/tables/custom';
import type { TableDefinition, TableOptions } from '@/lib/reports/tables/definition';
import { filterOf } from './WithFilter';

export function optionsOf(params: URLSearchParams, contents: Contents): TableOptions {
  return tableOptions(contents, filterOf(params, contents), readParams(TABLES, params).failed);
}

export function optionParams({ filter, failed }: TableOptions): Params {
  return { ...filterParams(filter), failed };
}

export function choiceOf({ rows, across, measure }: inferParserType<typeof TABLES>): CustomChoice {
  return { rows, across, measure: measure ?? '' };
}

/** Null if the release has no such table, or no such measure. */
export function definitionOf(
  id: string | null,
  choice: CustomChoice,
  contents: Contents,
  lens: Lens,
): TableDefinition | null {
  if (id !== CUSTOM_TABLE) return tablesFor(contents, lens).find((table) => table.id === id) ?? null;
  const known = measureChoices(contents, lens).some((measure) => measure.id === choice.measure);
  return known ? customTable(choice, contents, lens) : null;
}

/** The query parameters that name a table and how it is counted. */
export function tableParams({ id, rows, across, measures }: TableDefinition, options: TableOptions): Params {
  const choice = id === CUSTOM_TABLE && {
    rows: rows.filter((name) => name !== SIMULATED),
    across,
    measure: measures[0]?.id,
  };
  return { table: id, ...choice, ...optionParams(options) };
}

export const cellParam = ({ measure, row }: CellAddress): string => JSON.stringify([measure, row]);

const cellSchema = z.tuple([z.string(), z.record(z.string(), z.string().nullable())]);

/** The cell that the URL names, if the table could have it. */
export function cellOf(cell: string, table: TableDefinition): CellAddress | null {
  try {
    const [measure, row] = cellSchema.parse(JSON.parse(cell));
    const fits = Object.keys(row).every((name) => name === table.across || table.rows.includes(name));
    return fits && table.measures.some(({ id }) => id === measure) ? { measure, row } : null;
  } catch {
    return null;
  }
}
