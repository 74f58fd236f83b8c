import type { ReactNode } from 'react';
import { useSearchParams } from '@/components/view/location';
import { type Contents, defaultBasis, readContents } from '@/lib/sql/queries/contents';
import { parseFilter, type RunFilter } from '@/lib/sql/queries/filter';
import { Answered } from './Answered';
import { useIsAnalysing } from './BackgroundStatus';
import { UnanalysedRuns } from './RunNames';
import { useTables } from './useTables';

export interface FilterProps {
  contents: Contents;
  filter: RunFilter;
}

export function filterOf(params: URLSearchParams, contents: Contents): RunFilter {
  return parseFilter(params, (labels) => defaultBasis(contents, labels));
}

/** Waits for what the release holds, and reads the URL's filter in the light of it. */
export function WithFilter({ children }: { children: (props: FilterProps) => ReactNode }): ReactNode {
  const params = useSearchParams();
  const contents = useTables(readContents);
  if (useIsAnalysing() && contents.isPending) return <UnanalysedRuns />;
  return (
    <Answered query={contents} waiting="Starting the database…">
      {(contents) => children({ contents, filter: filterOf(params, contents) })}
    </Answered>
  );
}
