import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type Question, useTables } from '@/components/data/useTables';
import { FIRST_ROWS, type Rows } from '@/lib/sql/queries/limits';
import { formatCount } from '@/lib/text/numbers';

const MORE = 50;

/** Asks for the start of a list, and gives the button that asks for more while there is any. */
export function useRows<Args extends unknown[], Row>(
  question: Question<[...Args, count: number], Rows<Row>>,
  ...args: Args
): [query: UseQueryResult<Rows<Row>>, more: ReactNode] {
  const [count, setCount] = useState(FIRST_ROWS);
  const query = useTables(question, ...args, count);
  const left = query.data ? query.data.total - query.data.rows.length : 0;
  const more = left > 0 && (
    <button type="button" className="link py-1 text-xs" onClick={() => setCount(count + MORE)}>
      Show more ({formatCount(left)} left)
    </button>
  );
  return [query, more];
}
