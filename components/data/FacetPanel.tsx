import { type ReactNode, useState } from 'react';
import { meaningOf, meaningOfSetting } from '@/components/ui/glossary';
import { Defined, WithTerms } from '@/components/ui/Term';
import { Answered } from './Answered';
import { useValueNames } from './ChosenFilters';
import { useTables } from './useTables';
import type { FilterProps } from './WithFilter';
import { setParams } from '@/components/view/location';
import { countFacets, type FacetCounts } from '@/lib/sql/queries/facet-counts';
import { DIMENSION_PREFIX, UNKNOWN } from '@/lib/sql/queries/facets';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';

const [FEW_LIMITS, FEW, MANY] = [4, 9, 40];

/** Their values are sentences, which one line would cut short. */
const WRAPPED = ['finding', 'limit_fate', 'limit_wording'];

const hasGuesses = (facets: FacetCounts[]): boolean =>
  facets.some(({ name, values }) => name === 'limit_origin' && values.some(({ value }) => value === 'found'));

export function FacetPanel({ contents, filter }: FilterProps): ReactNode {
  return (
    <Answered query={useTables(countFacets, filter, contents)}>
      {(facets) => (
        <>
          {hasGuesses(facets) && (
            <p className="mb-2 text-xs text-muted">Counts by limit include unconfirmed guesses.</p>
          )}
          {facets
            .filter(
              ({ name, values }) => name in filter.chosen || values.some(({ value }) => value !== UNKNOWN),
            )
            .map((facet) => (
              <Facet
                key={facet.name}
                facet={facet}
                formats={contents.formats}
                chosen={filter.chosen[facet.name] ?? []}
              />
            ))}
        </>
      )}
    </Answered>
  );
}

interface FacetProps {
  facet: FacetCounts;
  formats: readonly string[];
  chosen: readonly string[];
}

function Facet({ facet, formats, chosen }: FacetProps): ReactNode {
  const { name, title, values } = facet;
  const meaning = meaningOfSetting(formats, name);
  const nameOf = useValueNames(name === 'limit_wording' ? [] : undefined);
  // Null until the list is expanded.
  const [search, setSearch] = useState<string | null>(null);
  const matching = values.filter(({ value }) =>
    nameOf(name, value)
      .toLowerCase()
      .includes(search?.toLowerCase() ?? ''),
  );
  const few = name === 'limit_wording' ? FEW_LIMITS : FEW;
  const shown = matching.filter(
    ({ value }, at) => at < (search === null ? few : MANY) || chosen.includes(value),
  );
  const isExplained = shown.some(({ value }) => meaningOf(formats, name, value));
  const hidden = formatCount(matching.length - shown.length);

  const toggle = (value: string): void =>
    setParams({
      [name]: chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value],
    });

  return (
    <fieldset className="mb-3 min-w-0 text-[13px]">
      <legend className="section-title mb-0.5 line-clamp-3 max-w-full wrap-anywhere">
        {meaning || name.startsWith(DIMENSION_PREFIX) ? (
          <Defined meaning={meaning}>{visible(title)}</Defined>
        ) : (
          <WithTerms>{title}</WithTerms>
        )}
      </legend>
      {search !== null && (
        <input
          autoFocus
          type="search"
          aria-label={`Find in ${visible(title)}`}
          placeholder="Find"
          className="field mb-1 w-full"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {shown.map(({ value, runs }) => (
        <div key={value} className="flex">
          <label className="flex min-h-6 min-w-0 flex-1 cursor-pointer items-center gap-1.5 px-0.5 hover:bg-wash">
            <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
            <span
              title={nameOf(name, value)}
              className={`flex-1 ${WRAPPED.includes(name) ? 'my-0.5 line-clamp-3 min-w-0 leading-tight wrap-anywhere' : 'truncate'} ${value === UNKNOWN ? 'italic' : ''}`}
            >
              {nameOf(name, value)}
            </span>{' '}
            <span className="text-muted">{formatCount(runs)}</span>
          </label>
          {isExplained && (
            <div className="w-6 shrink-0">
              <Meaning of={value} is={meaningOf(formats, name, value)} />
            </div>
          )}
        </div>
      ))}
      {shown.length < matching.length &&
        (search === null ? (
          <button type="button" className="link h-6" onClick={() => setSearch('')}>
            {hidden} more
          </button>
        ) : (
          <p className="text-muted">{hidden} more: type to narrow</p>
        ))}
    </fieldset>
  );
}

/** It stands beside the value, since a tap on that chooses it. */
function Meaning({ of, is }: { of: string; is: string | undefined }): ReactNode {
  if (is === undefined) return null;
  return (
    <Defined meaning={is}>
      <span className="sr-only">What {of} means</span>
      <span
        aria-hidden
        className="m-1 grid size-4 place-items-center rounded-full border border-muted font-serif text-[11px] leading-none text-muted italic"
      >
        i
      </span>
    </Defined>
  );
}
