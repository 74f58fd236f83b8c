import { useMutation, useQuery } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { ErrorText } from '@/components/ui/Notice';
import { deleteQuery, listSavedQueries, saveQuery } from '@/lib/release/browser/saved';
import { EXAMPLE_QUERIES } from '@/lib/sql/queries/examples';

interface QueryListsProps {
  /** What the editor holds. */
  sql: string;
  onRun: (sql: string) => void;
}

/** The examples, and the queries that the user has saved. */
export function QueryLists({ sql, onRun }: QueryListsProps): ReactNode {
  const saved = useQuery({ queryKey: ['store', 'queries'], queryFn: listSavedQueries });
  const change = useMutation({ mutationFn: (write: () => Promise<unknown>) => write() });
  const [name, setName] = useState('');
  const taken = saved.data?.some((query) => query.name === name.trim());

  const save = (event: FormEvent): void => {
    event.preventDefault();
    change.mutate(() => saveQuery({ name: name.trim(), sql }), { onSuccess: () => setName('') });
  };
  const runButton = (query: { name: string; sql: string }): ReactNode => (
    <button type="button" className="link py-0.5 text-left wrap-anywhere" onClick={() => onRun(query.sql)}>
      {query.name}
    </button>
  );

  return (
    <>
      <section>
        <h2 className="section-title mb-1 border-b pb-1">Examples</h2>
        <ul>
          {EXAMPLE_QUERIES.map((query) => (
            <li key={query.name}>{runButton(query)}</li>
          ))}
        </ul>
      </section>
      <section>
        <h2 className="section-title mb-1 border-b pb-1">Your queries</h2>
        <ul>
          {saved.data?.map((query) => (
            <li key={query.name} className="flex justify-between gap-2">
              {runButton(query)}
              <button
                type="button"
                aria-label={`Delete ${query.name}`}
                className="px-2 text-muted"
                onClick={() => change.mutate(() => deleteQuery(query.name))}
              >
                ×
              </button>
            </li>
          ))}
        </ul>
        <form className="mt-1 flex gap-1.5" onSubmit={save}>
          <input
            aria-label="Name for this query"
            placeholder="Name this query"
            className="field min-w-0 flex-1"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <button className="button" disabled={name.trim() === ''}>
            {taken ? 'Replace' : 'Save'}
          </button>
        </form>
        {change.isError && (
          <p role="alert" className="mt-1 text-alarm">
            Not saved: <ErrorText error={change.error} />
          </p>
        )}
      </section>
    </>
  );
}
