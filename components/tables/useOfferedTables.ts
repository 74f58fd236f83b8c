import type { UseQueryResult } from '@tanstack/react-query';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { offeredTables } from '@/lib/reports/tables/catalogue';
import type { TableDefinition } from '@/lib/reports/tables/definition';

/** The tables that the whole release can fill, so that the list holds still while a reader narrows the runs. */
export function useOfferedTables({ contents, filter }: FilterProps): UseQueryResult<TableDefinition[]> {
  return useTables(offeredTables, contents, { filter: { ...filter, chosen: {} }, failed: null });
}
