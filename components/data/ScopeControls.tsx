import { useIsFetching } from '@tanstack/react-query';
import { type ReactNode, use } from 'react';
import { meaningOfSetting } from '@/components/ui/glossary';
import { Select } from '@/components/ui/Select';
import { Link } from '@/components/view/Link';
import { setParams } from '@/components/view/location';
import { DEFAULT_LABELS } from '@/lib/analysis/boundary';
import { FACETS, orderedValues } from '@/lib/sql/queries/facets';
import { filterParams, isNarrowed } from '@/lib/sql/queries/filter';
import { countRuns } from '@/lib/sql/queries/run-list';
import { countOf, formatCount } from '@/lib/text/numbers';
import { ChosenFilters } from './ChosenFilters';
import { LensControls } from './LensControls';
import { AggregatesContext, useTables } from './useTables';
import type { FilterProps } from './WithFilter';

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
          meaning={meaningOfSetting(contents.formats, name)}
          value={filter.chosen[name]?.[0] ?? ''}
          options={[
            { value: '', text: 'all' },
            ...orderedValues(name, values).map((value) => ({ value, text: value })),
          ]}
          onChange={(value) => setParams({ [name]: value || null })}
        />
      ))}
      <ChosenFilters chosen={Object.fromEntries(others)} search={filter.search} />
      {isNarrowed(filter) && <Share contents={contents} filter={filter} />}
      <RecountNote />
    </div>
  );
}

/** A filter may have come along from another screen, so its reader is told how much it leaves out. */
function Share({ contents, filter }: FilterProps): ReactNode {
  const { data, isPlaceholderData } = useTables(countRuns, filter);
  if (data === undefined || isPlaceholderData) return null;
  return (
    <Link view="runs" params={filterParams(filter)} className="link font-semibold">
      {data < contents.runs ? `Only ${formatCount(data)} of` : 'All'} {countOf(contents.runs, 'run')}
    </Link>
  );
}

/** Stands until DuckDB has given every figure that was painted from the aggregates. */
function RecountNote(): ReactNode {
  const aggregates = use(AggregatesContext);
  const counting = useIsFetching({ queryKey: ['tables'] }) > 0;
  if (!aggregates || (aggregates.recounting && !counting)) return null;
  // It takes no room, so that the bars do not move from under the pointer when it goes.
  return (
    <span
      className={`absolute top-full right-0 pt-0.5 text-xs ${aggregates.predatesWork ? 'font-semibold text-alarm' : 'text-muted'}`}
    >
      {aggregates.predatesWork && 'Not final: your labels and policies are not in yet. '}
      Counting in this browser…
    </span>
  );
}
