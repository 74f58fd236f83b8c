import { changedHref, readParams } from '@/components/view/location';
import { type Params, RUNS, TABLES } from '@/components/view/params';
import type { Contents } from '@/lib/sql/queries/contents';
import { filterParams, NO_RUNS_SQL, type RunFilter, unfiltered } from '@/lib/sql/queries/filter';
import { type CellAddress, measureOf } from '@/lib/reports/tables/compile';
import type { TableDefinition, TableOptions } from '@/lib/reports/tables/definition';
import { type CellPart, runsOfCellSql } from '@/lib/reports/tables/drill';
import { rowName } from '@/lib/reports/tables/format';
import { cellOf, cellParam, choiceOf, definitionOf, optionsOf, tableParams } from './table-address';
import { filterOf } from './WithFilter';
import { valuesName } from './wording';

const PART_NAMES = { k: 'in the numerator', n: 'counted', failed: 'failed, yet counted', open: 'left open' };

export function cellName(table: TableDefinition, { measure, row }: CellAddress): string {
  return `${measureOf(table, measure).title} · ${rowName(row)}`;
}

/** Leads to one part of a cell on the Runs page. The cell keeps its own basis and filters, whatever is chosen there. */
export function cellRunsParams(
  table: TableDefinition,
  address: CellAddress,
  options: TableOptions,
  part: CellPart,
): Params {
  const key = changedHref(new URLSearchParams(), {
    ...tableParams(table, options),
    cell: cellParam(address),
    ...(typeof part === 'string' ? { part } : { left_out: part.leftOut }),
  });
  return { ...filterParams(unfiltered(options.filter)), of: key.slice(1) };
}

function subsetOf(key: string, contents: Contents): RunFilter['subset'] {
  const params = new URLSearchParams(key);
  const named = readParams(TABLES, params);
  const options = optionsOf(params, contents);
  const table = definitionOf(named.table, choiceOf(named), contents, options.filter);
  const address = table && cellOf(named.cell, table);
  if (!address) return { key, title: 'A cell that this release does not have', sql: NO_RUNS_SQL };

  const part = named.left_out === null ? named.part : { leftOut: named.left_out };
  const { chosen, search } = options.filter;
  const scope = Object.entries(chosen).map(([name, values]) => valuesName(name, values));
  if (search) scope.push(`text ${search}`);
  const partName = typeof part === 'string' ? PART_NAMES[part] : `left out because ${part.leftOut}`;
  return {
    key,
    title: `${[cellName(table, address), ...scope].join(', ')}: ${partName}`,
    sql: runsOfCellSql(table, address, options, part),
    ...(search && { search }),
  };
}

/** The filter of a list of runs, which may be narrowed to a table's cell. */
export function listFilterOf(params: URLSearchParams, contents: Contents): RunFilter {
  const { of: key } = readParams(RUNS, params);
  return {
    ...filterOf(params, contents),
    ...(key !== null && { subset: subsetOf(key, contents) }),
  };
}
