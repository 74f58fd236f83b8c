import { type ReactNode, useEffect, useRef } from 'react';
import { cellName } from '@/components/data/cell-subset';
import { cellParam } from '@/components/data/table-address';
import { useKeysWithin } from '@/components/keys/useKeys';
import { CopyButton } from '@/components/ui/CopyButton';
import { Link } from '@/components/view/Link';
import { setParams } from '@/components/view/location';
import { type CellAddress, cellSql, measureOf } from '@/lib/reports/tables/compile';
import { type Cell, findCell, type Table } from '@/lib/reports/tables/compute';
import type { Measure } from '@/lib/reports/tables/definition';
import { cellText, lacksSpread, NO_SPREAD } from '@/lib/reports/tables/format';
import { BOUNDS } from '@/lib/reports/tables/notes';
import { visible } from '@/lib/text/visible';
import { CellRuns } from './CellRuns';
import { CAVEAT_MARK } from './Notes';

const linkOf = (param: string): HTMLElement | null =>
  document.querySelector(`[data-cell="${CSS.escape(param)}"]`);

/** Explains one cell. It stays at the foot of the window, so that the table can still be read and clicked. */
export function CellPanel({ table, address }: { table: Table; address: CellAddress }): ReactNode {
  const { definition, options } = table;
  const param = cellParam(address);
  const measure = measureOf(definition, address.measure);
  const cell = findCell(table, address)?.cell;
  const sql = cellSql(definition, address, options);
  const panel = useRef<HTMLElement>(null);

  useEffect(() => {
    linkOf(param)?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
    panel.current?.focus({ preventScroll: true });
  }, [param]);

  const close = (): void => {
    linkOf(param)?.focus({ preventScroll: true });
    setParams({ cell: null });
  };
  const onKeyDown = useKeysWithin('In a cell’s panel', [
    { key: 'Escape', does: 'Back to the cell', press: close },
  ]);

  return (
    <section
      ref={panel}
      tabIndex={-1}
      aria-label="Cell"
      onKeyDown={onKeyDown}
      className="sticky bottom-0 z-10 max-h-[50dvh] overflow-y-auto border border-t-2 border-t-accent bg-page px-4 py-3 outline-none"
    >
      <div className="mb-2 flex items-start justify-between gap-3">
        <h2 className="font-serif text-lg wrap-anywhere">{visible(cellName(definition, address))}</h2>
        <button type="button" className="button" onClick={close}>
          Close
        </button>
      </div>
      <div className="grid grid-cols-1 gap-x-7 gap-y-3 leading-relaxed md:grid-cols-[3fr_3fr_4fr] [&>*]:min-w-0">
        <div className="space-y-1 wrap-anywhere">
          <h3 className="section-title">Formula</h3>
          <p>{visible(measure.formula)}</p>
          <p>{cell ? workedOut(measure, cell) : 'With these choices the table has no such cell.'}</p>
          {measure.caveat && (
            <p className="text-xs text-muted">
              {CAVEAT_MARK} {visible(`${measure.title}: ${measure.caveat}`)}
            </p>
          )}
        </div>
        <div className="space-y-1">
          <h3 className="section-title">Runs</h3>
          <CellRuns key={sql} definition={definition} address={address} options={options} />
        </div>
        <div className="space-y-1.5">
          <h3 className="section-title">SQL</h3>
          <pre
            role="region"
            aria-label="The cell’s SQL"
            tabIndex={0}
            className="max-h-28 overflow-auto bg-wash p-2 font-mono text-[11px] leading-snug"
          >
            {visible(sql)}
          </pre>
          <p className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <CopyButton text={sql} label="Copy SQL" done="SQL copied" instead="select the text" />
            <Link view="sql" params={{ sql, q: options.filter.search ?? null }} className="link">
              Open on the SQL page
            </Link>
          </p>
          {options.filter.search && (
            <p className="text-xs text-muted">
              It reads the search’s runs from a table that only this link supplies.
            </p>
          )}
        </div>
      </div>
    </section>
  );
}

function workedOut(measure: Measure, cell: Cell): string {
  const unit = `The unit is the ${measure.unit}.`;
  if (cell.value === null && !cell.bounds) return `Unknown, because there is nothing to count. ${unit}`;
  const { value, fraction, interval, test } = cellText(measure, cell);
  const ran = cell.ran && cellText(measure, cell.ran);
  return [
    `${(measure.kind === 'count' || measure.hidesK ? [value, fraction] : [fraction, '=', value]).filter(Boolean).join(' ')}.`,
    unit,
    cell.interval && `95% interval: ${interval} (${cell.interval.method}).`,
    cell.bounds && BOUNDS,
    ran &&
      `Among the runs that ran: ${[ran.value, ran.fraction, ran.interval && `95% interval ${ran.interval}`].filter(Boolean).join(', ')}.`,
    lacksSpread(measure, cell) && NO_SPREAD,
    test && `Exact McNemar test: ${test}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
