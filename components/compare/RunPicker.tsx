import { type ReactNode, useState } from 'react';
import { Answered } from '@/components/data/Answered';
import { useTables } from '@/components/data/useTables';
import { Link } from '@/components/view/Link';
import { findRuns, MOST_CANDIDATES } from '@/lib/sql/queries/counterparts';
import { clip, shown, visible } from '@/lib/text/visible';

/** Puts any run of the release in a column, or after the last. */
export function RunPicker({ ids, column }: { ids: readonly string[]; column: number }): ReactNode {
  const [words, setWords] = useState('');
  const found = useTables(findRuns, words, ids[0] ?? '');
  return (
    <section aria-label="Choose a run" className="max-w-3xl space-y-2 border-l-2 pl-3">
      <input
        autoFocus
        type="search"
        aria-label="Find a run by task or id"
        placeholder="Task, id, model, condition or defence"
        className="field w-full max-w-96"
        value={words}
        onChange={(event) => setWords(event.target.value)}
      />
      <Answered query={found} waiting="Searching…">
        {(runs) => {
          const others = runs.filter(({ run_id }) => !ids.includes(run_id));
          return (
            <ul className="max-h-64 overflow-y-auto text-[13px]">
              {others.map(({ run_id, title, condition, model, defence }) => (
                <li key={run_id}>
                  <Link
                    params={{ run: ids.toSpliced(column, 1, run_id), row: null }}
                    className="block px-1 py-1 wrap-anywhere hover:bg-wash"
                  >
                    <span className="link">
                      {visible(
                        [title, condition, model, defence]
                          .flatMap((part) => (part ? clip(part) : []))
                          .join(' · '),
                      )}
                    </span>{' '}
                    <span className="text-muted">{shown(run_id)}</span>
                  </Link>
                </li>
              ))}
              {others.length === 0 && <li className="text-muted">No other run matches.</li>}
              {runs.length === MOST_CANDIDATES && <li className="px-1 text-muted">Type to find others.</li>}
            </ul>
          );
        }}
      </Answered>
    </section>
  );
}
