import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { optionsOf, tableParams } from '@/components/data/table-address';
import { useTables } from '@/components/data/useTables';
import type { FilterProps } from '@/components/data/WithFilter';
import { Link } from '@/components/view/Link';
import { useSearchParams } from '@/components/view/location';
import { offeredTables } from '@/lib/reports/tables/catalogue';
import type { Contents } from '@/lib/sql/queries/contents';
import { unfiltered } from '@/lib/sql/queries/filter';
import { computeTable } from '@/lib/reports/tables/compute';
import type { TableDefinition } from '@/lib/reports/tables/definition';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { Grid } from './Grid';
import { Notes, TableAbout } from './Notes';
import { Warnings } from './Warnings';

/** The tables that the whole release can fill, so that the list holds still while a reader narrows the runs. */
export function useOfferedTables({ contents, filter }: FilterProps): UseQueryResult<TableDefinition[]> {
  return useTables(offeredTables, contents, { filter: unfiltered(filter), failed: null });
}

const [MOST_ROWS, MOST_COLUMNS] = [24, 12];

/** The first table that the release can fill, for the Overview. */
export function MainTable(props: FilterProps): ReactNode {
  return (
    <Answered query={useOfferedTables(props)}>
      {([main]) => main && <Excerpt contents={props.contents} definition={main} />}
    </Answered>
  );
}

function Excerpt({ contents, definition }: { contents: Contents; definition: TableDefinition }): ReactNode {
  const options = optionsOf(useSearchParams(), contents);
  return (
    <Answered query={useTables(computeTable, definition, options)}>
      {(table) =>
        table.rows.length > 0 && (
          <section aria-label="Main table" className="space-y-2">
            <div className="flex items-center justify-between gap-4 border-b pb-1">
              <h2 className="section-title">{visible(table.definition.title)}</h2>
              <Link view="tables" params={tableParams(definition, options)} className="link py-1 text-xs">
                All tables, and export
              </Link>
            </div>
            <TableAbout definition={table.definition} />
            <Warnings table={table} />
            <Grid
              table={table}
              rows={{ start: 0, end: MOST_ROWS }}
              columns={{ start: 0, end: MOST_COLUMNS }}
            />
            {(table.rows.length > MOST_ROWS || table.columns.length > MOST_COLUMNS) && (
              <Link view="tables" params={tableParams(definition, options)} className="link block">
                See all {formatCount(table.rows.length)} rows and {formatCount(table.columns.length)} columns
              </Link>
            )}
            <Notes table={table} />
          </section>
        )
      }
    </Answered>
  );
}
