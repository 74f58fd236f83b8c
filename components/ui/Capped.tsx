import { type ReactNode, useState } from 'react';
import { formatCount } from '@/lib/text/numbers';

const MORE = 100;

/** The first few items, and the button that shows more while there are any. */
export function useCapped<Item>(items: readonly Item[], first: number): [shown: Item[], more: ReactNode] {
  const [count, setCount] = useState(first);
  const more = items.length > count && (
    <button type="button" className="link text-xs" onClick={() => setCount(count + MORE)}>
      Show more ({formatCount(items.length - count)} left)
    </button>
  );
  return [items.slice(0, count), more];
}

interface CappedProps<Item> {
  items: readonly Item[];
  first: number;
  className?: string;
  children: (item: Item) => ReactNode;
}

/** A list whose length a trace decides: the first few items, and more on request. */
export function Capped<Item>({ items, first, className, children }: CappedProps<Item>): ReactNode {
  const [shown, more] = useCapped(items, first);
  if (items.length === 0) return null;
  return (
    <ul className={className}>
      {shown.map((item, index) => (
        <li key={index} className="min-w-0 wrap-anywhere">
          {children(item)}
        </li>
      ))}
      {more && <li>{more}</li>}
    </ul>
  );
}
