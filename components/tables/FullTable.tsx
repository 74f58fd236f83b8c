import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { cellOf } from '@/components/data/table-address';
import { useTables } from '@/components/data/useTables';
import { Notice } from '@/components/ui/Notice';
import { useParams } from '@/components/view/location';
import { TABLES } from '@/components/view/params';
import { computeTable, findCell, type Table } from '@/lib/reports/tables/compute';
import type { TableDefinition, TableOptions } from '@/lib/reports/tables/definition';
import { CellPanel } from './CellPanel';
import { ExportButtons } from './ExportButtons';
import { Grid } from './Grid';
import { Notes } from './Notes';
import { PageLinks, pageOf } from './pages';
import { Warnings } from './Warnings';

const [ROWS_A_PAGE, COLUMNS_A_PAGE] = [50, 21];

interface FullTableProps {
  definition: TableDefinition;
  options: TableOptions;
}

export function FullTable({ definition, options }: FullTableProps): ReactNode {
  return (
    <Answered query={useTables(computeTable, definition, options)}>
      {(table) => (
        <div className="space-y-3">
          <Warnings table={table} />
          {table.rows.length === 0 ? (
            <Notice title="None of these runs gives a figure for this table.">
              Widen the choices above, try another basis, or build your own table, which takes runs in any
              format.
            </Notice>
          ) : (
            <Filled table={table} />
          )}
        </div>
      )}
    </Answered>
  );
}

function Filled({ table }: { table: Table }): ReactNode {
  const params = useParams(TABLES);
  const address = cellOf(params.cell, table.definition);
  const { row = 0, column = 0 } = (address && findCell(table, address)) ?? {};
  const rows = pageOf(params.row, 'row', table.rows.length, ROWS_A_PAGE, row);
  const columns = pageOf(params.column, 'column', table.columns.length, COLUMNS_A_PAGE, column);

  return (
    <>
      <div className="flex flex-wrap gap-x-6 empty:hidden">
        <PageLinks page={rows} />
        <PageLinks page={columns} />
      </div>
      <Grid table={table} rows={rows} columns={columns} selected={address} />
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-2">
        <Notes table={table} />
        <ExportButtons table={table} />
      </div>
      {address && <CellPanel table={table} address={address} />}
    </>
  );
}
