import type { ReactNode } from 'react';
import { optionParams } from '@/components/data/table-address';
import { Select } from '@/components/ui/Select';
import { Link } from '@/components/view/Link';
import { navigate, useSearchParams, viewHref } from '@/components/view/location';
import type { Params } from '@/components/view/params';
import { CUSTOM_TABLE } from '@/lib/reports/tables/custom';
import type { TableDefinition, TableOptions } from '@/lib/reports/tables/definition';
import { visible } from '@/lib/text/visible';

interface ListProps {
  offered: readonly TableDefinition[];
  current: string;
  options: TableOptions;
}

/** A list beside the table, or a menu above it where there is no room. The scope carries over to the next table. */
export function TableList({ offered, current, options }: ListProps): ReactNode {
  const params = useSearchParams();
  const tables = [...offered, { id: CUSTOM_TABLE, title: 'Build your own' }];
  const entries = tables.map(({ id, title }) => ({ value: id, text: title }));
  const blank = tables.some(({ id }) => id === current) ? [] : [{ value: current, text: 'choose' }];
  const paramsOf = (table: string): Params => ({ table, ...optionParams(options) });

  return (
    <nav aria-label="Tables">
      <div className="lg:hidden">
        <Select
          label="Table"
          value={current}
          options={[...blank, ...entries]}
          onChange={(table) => navigate(viewHref(params, 'tables', paramsOf(table)))}
        />
      </div>
      <ul className="sticky top-3 mt-1.5 text-[13px] max-lg:hidden">
        {tables.map(({ id, title }) => (
          <li key={id} className="last:mt-2">
            <Link
              view="tables"
              params={paramsOf(id)}
              aria-current={id === current}
              className="block border-l-2 py-1 pl-2.5 wrap-anywhere text-muted hover:text-ink aria-[current=true]:border-accent aria-[current=true]:text-ink"
            >
              {visible(title)}
            </Link>
          </li>
        ))}
      </ul>
    </nav>
  );
}
