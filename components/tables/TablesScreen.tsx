import type { ReactNode } from 'react';
import { Answered } from '@/components/data/Answered';
import { choiceOf, definitionOf, optionsOf } from '@/components/data/table-address';
import { type FilterProps, WithFilter } from '@/components/data/WithFilter';
import { ScopeControls } from '@/components/data/ScopeControls';
import { Notice } from '@/components/ui/Notice';
import { useParams, useSearchParams } from '@/components/view/location';
import { TABLES } from '@/components/view/params';
import { CUSTOM_TABLE } from '@/lib/reports/tables/custom';
import type { TableDefinition } from '@/lib/reports/tables/definition';
import { visible } from '@/lib/text/visible';
import { Builder, firstChoice } from './Builder';
import { ClaimsPanel } from './claims/ClaimsPanel';
import { FullTable } from './FullTable';
import { useOfferedTables } from './MainTable';
import { TableAbout } from './Notes';
import { TableList } from './TableList';

export function TablesScreen(): ReactNode {
  // The key keeps the last figures from standing in for those of another search.
  return <WithFilter>{(props) => <Offered key={props.filter.search} {...props} />}</WithFilter>;
}

function Offered(props: FilterProps): ReactNode {
  return (
    <Answered query={useOfferedTables(props)}>
      {(offered) => <Tables {...props} offered={offered} />}
    </Answered>
  );
}

function Tables({ contents, filter, offered }: FilterProps & { offered: TableDefinition[] }): ReactNode {
  const params = useParams(TABLES);
  const id = params.table ?? offered[0]?.id ?? CUSTOM_TABLE;
  const choice = params.measure !== null ? choiceOf(params) : firstChoice(contents, filter, offered[0]);
  const definition = definitionOf(id, choice, contents, filter);
  const options = optionsOf(useSearchParams(), contents);

  return (
    <div className="grid grid-cols-1 gap-x-7 gap-y-3 lg:grid-cols-[11rem_minmax(0,1fr)]">
      <TableList offered={offered} current={id} options={options} />
      <div className="space-y-3">
        <div>
          <h1 className="page-title">{visible(definition?.title ?? 'Tables')}</h1>
          {definition && <TableAbout definition={definition} />}
        </div>
        <ScopeControls contents={contents} filter={filter} />
        {id === CUSTOM_TABLE && <Builder contents={contents} filter={filter} choice={choice} />}
        {definition ? (
          <FullTable key={id} definition={definition} options={options} />
        ) : id === CUSTOM_TABLE ? (
          <Notice title={`This release has no measure “${visible(choice.measure)}”.`}>
            Choose one above.
          </Notice>
        ) : (
          <Notice title={`This release has no table “${visible(id)}”.`}>Choose one from the list.</Notice>
        )}
        <ClaimsPanel contents={contents} />
      </div>
    </div>
  );
}
