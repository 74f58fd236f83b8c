import * as z from 'zod';
import type { Params } from '@/components/view/location';
import type { Contents } from '@/lib/sql/queries/contents';
import { type Lens, SIMULATED } from '@/lib/sql/queries/facets';
import { filterParams } from '@/lib/sql/queries/filter';
import { tablesFor } from '@/lib/reports/tables/catalogue';
import type { CellAddress } from '@/lib/reports/tables/compile';
import { CUSTOM_TABLE, type CustomChoice, customTable, measureChoices } from '@/lib/reports/tables/custom';
import type { FailedRuns, TableDefinition, TableOptions } from '@/lib/reports/tables/definition';
import { tableOptions } from '@/lib/reports/tables/options';
import { filterOf } from './WithFilter';

export function failedOf(params: URLSearchParams): FailedRuns | null {
  const failed = params.get('failed');
  return failed === 'keep' || failed === 'omit' ? failed : null;
}

export function optionsOf(params: URLSearchParams, contents: Contents): TableOptions {
  return tableOptions(contents, filterOf(params, contents), failedOf(params));
}

export function optionParams({ filter, failed }: TableOptions): Params {
  return { ...filterParams(filter), failed };
}

export function choiceOf(params: URLSearchParams): CustomChoice {
  return { rows: params.getAll('rows'), across: params.get('across'), measure: params.get('measure') ?? '' };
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
export function cellOf(params: URLSearchParams, table: TableDefinition): CellAddress | null {
  try {
    const [measure, row] = cellSchema.parse(JSON.parse(params.get('cell') ?? ''));
    const fits = Object.keys(row).every((name) => name === table.across || table.rows.includes(name));
    return fits && table.measures.some(({ id }) => id === measure) ? { measure, row } : null;
  } catch {
    return null;
  }
}
