import { type ReactNode, useState } from 'react';
import type { FilterProps } from '@/components/data/WithFilter';
import { FacetPanel } from '@/components/data/FacetPanel';
import { Select } from '@/components/ui/Select';
import { setParams } from '@/components/view/location';
import type { Contents } from '@/lib/sql/queries/contents';
import type { Lens } from '@/lib/sql/queries/facets';
import { CUSTOM_TABLE, type CustomChoice, measureChoices } from '@/lib/reports/tables/custom';
import type { TableDefinition } from '@/lib/reports/tables/definition';
import { dimensionChoices, dimensionNamed } from '@/lib/reports/tables/dimensions';

const MOST_ROW_DIMENSIONS = 3;

/** Starts from the first column of the release's main table, which is known to have figures. */
export function firstChoice(contents: Contents, lens: Lens, main?: TableDefinition): CustomChoice {
  const measures = measureChoices(contents, lens);
  const measure = measures.find(({ id }) => id === main?.measures[0]?.id) ?? measures[0];
  return { rows: [main?.rows[0] ?? 'model'], across: null, measure: measure?.id ?? '' };
}

/** The controls of a table of the reader's own. */
export function Builder({ contents, filter, choice }: FilterProps & { choice: CustomChoice }): ReactNode {
  const [filtersOpen, setFiltersOpen] = useState(false);
  const { rows, across, measure } = choice;
  const used = across ? [...rows, across] : rows;
  const measures = measureChoices(contents, filter).map(({ id, title }) => ({ value: id, text: title }));

  const change = (changes: Partial<CustomChoice>): void =>
    setParams({ table: CUSTOM_TABLE, ...choice, ...changes, cell: null, row: null, column: null });

  const menu = (label: string, value: string, onChange: (name: string) => void): ReactNode => {
    const names = [...new Set([...dimensionChoices(contents.dimensions), ...used])]
      .filter((name) => name === value || !used.includes(name))
      .map((name) => ({ value: name, text: dimensionNamed(name).title }));
    return (
      <Select
        key={label}
        label={label}
        value={value}
        options={[{ value: '', text: 'none' }, ...names]}
        onChange={onChange}
      />
    );
  };

  return (
    <div className="space-y-3 bg-wash p-3">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <Select
          label="Measure"
          value={measure}
          options={
            measures.some(({ value }) => value === measure)
              ? measures
              : [{ value: measure, text: 'choose' }, ...measures]
          }
          onChange={(id) => change({ measure: id })}
        />
        {[...rows, '']
          .slice(0, MOST_ROW_DIMENSIONS)
          .map((name, at) =>
            menu(['Rows', 'then by', 'and by'][at] ?? '', name, (next) =>
              change({ rows: rows.toSpliced(at, 1, next).filter(Boolean) }),
            ),
          )}
        {menu('Columns', across ?? '', (next) => change({ across: next || null }))}
        <button
          type="button"
          className="button bg-page"
          aria-expanded={filtersOpen}
          onClick={() => setFiltersOpen(!filtersOpen)}
        >
          Filters
        </button>
      </div>
      {filtersOpen && (
        <div className="max-h-72 overflow-y-auto border-t pt-3">
          <div className="columns-[11rem] gap-6 [&_fieldset]:break-inside-avoid">
            <FacetPanel contents={contents} filter={filter} />
          </div>
        </div>
      )}
    </div>
  );
}
