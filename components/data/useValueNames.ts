import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { readWordings } from '@/lib/sql/queries/limits';
import { limitName } from './LimitWords';
import { useRelease } from './release';
import { tablesQuery } from './useTables';
import { valueName } from './wording';

/**
 * Names the values of facets. The URL holds a limit's words as a digest, so those are looked up:
 * the wordings given, or all for an empty list.
 */
export function useValueNames(wordings: string[] | undefined): (facet: string, value: string) => string {
  const { data } = useQuery({
    ...tablesQuery(useRelease(), readWordings, wordings),
    enabled: wordings !== undefined,
    placeholderData: (previous) => previous,
  });
  const names = useMemo(
    () => new Map(data?.map((one) => [one.wording, `${one.guessed ? 'Guess: ' : ''}${limitName(one, 200)}`])),
    [data],
  );
  return (facet, value) =>
    facet === 'limit_wording'
      ? (names.get(value) ?? (data ? 'words that no run has' : '…'))
      : valueName(facet, value);
}
