import type { ReactNode } from 'react';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { ChosenFilters } from './ChosenFilters';
import { LensControls } from './LensControls';
import type { FilterProps } from './WithFilter';
import { Select } from '@/components/ui/Select';
import { setParams } from '@/components/view/location';
import { orderedValues } from '@/lib/sql/queries/facet-order';
import { FACETS } from '@/lib/sql/queries/facets';
import { RecountNote } from './RecountNote';

/** Chooses which runs are counted and, unless nothing on the screen depends on it, how. */
export function ScopeControls({
  contents,
  filter,
  withoutLens,
}: FilterProps & { withoutLens?: boolean }): ReactNode {
  const { conditions, defences, models, domains } = contents;
  const choices = [
    ['condition', conditions],
    ['defence', defences],
    ['model', models],
    ['domain', domains],
  ] as const;
  // A menu shows one value. Anything else that the URL asks for is spelled out beside the menus.
  const menus = choices.filter(
    ([name, values]) =>
      values.length > 1 &&
      (filter.chosen[name] ?? []).every((value, at) => at === 0 && values.includes(value)),
  );
  const others = Object.entries(filter.chosen).filter(([name]) => !menus.some(([shown]) => shown === name));

  return (
    <div className="relative flex flex-wrap items-center gap-x-4 gap-y-2">
      {(!withoutLens || filter.labels !== DEFAULT_LABELS) && (
        <LensControls contents={contents} filter={filter} />
      )}
      {menus.map(([name, values]) => (
        <Select
          key={name}
          label={FACETS[name].title}
          value={filter.chosen[name]?.[0] ?? ''}
          options={[
            { value: '', text: 'all' },
            ...orderedValues(name, values).map((value) => ({ value, text: value })),
          ]}
          onChange={(value) => setParams({ [name]: value || null })}
        />
      ))}
      <ChosenFilters chosen={Object.fromEntries(others)} />
      <RecountNote />
    </div>
  );
}
