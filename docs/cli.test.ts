import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { columnsOf, TABLE_NAMES } from '@/lib/sql/facts/schema';

test('the manual lists every public table with its columns, in order', () => {
  const rows = readFileSync('docs/cli.md', 'utf8').matchAll(/^\| `(\w+)` +\|[^|]+\| `([\w, ]+)` +\|$/gm);
  expect([...rows].map(([, table, columns]) => [table, `run_id, ${columns}`])).toEqual(
    TABLE_NAMES.map((table) => [
      table,
      columnsOf(table)
        .map(([name]) => name)
        .join(', '),
    ]),
  );
});
