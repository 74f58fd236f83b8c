import type { Contents } from '@/lib/sql/queries/contents';
import { type Lens, SIMULATED } from '@/lib/sql/queries/facets';
import { tablesFor } from '@/lib/reports/tables/catalogue';
import type { RowKey } from '@/lib/reports/tables/compile';
import type { Table } from '@/lib/reports/tables/compute';
import { CUSTOM_TABLE, customTable, measureChoices } from '@/lib/reports/tables/custom';
import type { TableDefinition } from '@/lib/reports/tables/definition';
import { dimensionChoices, dimensionNamed } from '@/lib/reports/tables/dimensions';
import { columnTitle, rowHeadings, rowName } from '@/lib/reports/tables/format';
import type { Claim } from './file';

type Row = Table['rows'][number];

/** Without what copying from a screen or a paper changes: case, spacing, the kind of apostrophe, a footnote's mark. */
const plain = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s†]+/g, ' ')
    .trim();

export const isSameName = (one: string, other: string): boolean => plain(one) === plain(other);

const isNamed = (name: string, { id, title }: { id: string; title: string }): boolean =>
  [id, title, `${title} (${id})`].some((known) => isSameName(known, name));

const isDimension = (name: string, id: string): boolean => isNamed(name, { ...dimensionNamed(id), id });

/** By its id or its title. One of the reader's own is built from its title, or from the claim's row and column. */
export function tableNamed(
  { table, row, column }: Claim,
  contents: Contents,
  lens: Lens,
): TableDefinition | undefined {
  const listed = tablesFor(contents, lens).find((definition) => isNamed(table, definition));
  if (listed) return listed;

  const isById = isSameName(table, CUSTOM_TABLE);
  const [, title = table, by] = /^(.+?) by (.+)$/.exec(plain(table)) ?? [];
  const measure = measureChoices(contents, lens).find((choice) => isNamed(isById ? column : title, choice));
  const names = isById
    ? Object.keys(typeof row === 'string' ? {} : row)
    : (by?.split(/, and |, | and /) ?? []);
  const choices = [...dimensionChoices(contents.dimensions), SIMULATED];
  const rows = names.flatMap((name) => choices.find((id) => isDimension(name, id)) ?? []);
  if (!measure || rows.length < names.length) return undefined;
  const across = isNamed(column, measure) ? null : (rows.at(-1) ?? null);
  return customTable({ rows, across, measure: measure.id }, contents, lens);
}

export function columnNamed({ columns }: Table, name: string): number {
  const exact = columns.findIndex(({ id }) => id === name);
  return exact >= 0
    ? exact
    : columns.findIndex((column) => isNamed(name, { ...column, title: columnTitle(column) }));
}

const headingsIn = (text: string): string[] =>
  text
    .split(/[,;·|\t]/)
    .map(plain)
    .filter(Boolean);

/** The rows that fit best. A claim that does not say otherwise is about real runs. */
export function rowsNamed({ definition, rows }: Table, claimed: Claim['row']): Row[] {
  const readings = ({ key }: Row): RowKey[] => {
    const { [SIMULATED]: data, ...rest } = key;
    return data === 'real' ? [key, rest] : [key];
  };
  const headingsOf = (key: RowKey): string[] =>
    headingsIn(
      rowHeadings(
        definition.rows.filter((name) => name !== SIMULATED || name in key),
        key,
      ).join(),
    );

  let tests: ((key: RowKey) => boolean)[];
  if (typeof claimed === 'string') {
    const wanted = headingsIn(claimed);
    tests = [
      (key) => rowName(key) === claimed,
      (key) => headingsOf(key).join() === wanted.join(),
      // A paper leaves out a heading that all its rows share.
      (key) => wanted.length > 0 && wanted.every((heading) => headingsOf(key).includes(heading)),
    ];
  } else {
    const pairs = Object.entries(claimed);
    tests = [Object.is, isSameName].map(
      (same) => (key) =>
        Object.keys(key).length === pairs.length &&
        Object.entries(key).every(([id, value]) =>
          pairs.some(([name, said]) => same(said ?? 'unknown', value ?? 'unknown') && isDimension(name, id)),
        ),
    );
  }
  for (const fits of tests) {
    const fitting = rows.filter((row) => readings(row).some(fits));
    if (fitting.length > 0) return fitting;
  }
  return [];
}

/** As a claims file writes it. */
export const pairsText = (pairs: readonly (readonly [string, string | null])[]): string =>
  pairs.map(([name, value]) => `${name}=${value || 'unknown'}`).join('; ');

/** A paper often shortens a name, such as a model's. */
export function likeliestRow({ rows }: Table, claimed: Claim['row']): string {
  const parts = headingsIn(typeof claimed === 'string' ? claimed : rowName(claimed));
  const alike = rows.find(({ key }) => parts.every((part) => plain(rowName(key)).includes(part)));
  return pairsText(Object.entries((alike ?? rows[0])?.key ?? {})) || 'all';
}
