import type { ReactNode } from 'react';

export interface Column<Row> {
  /** Its name in the URL. */
  id: string;
  title: string;
  /** What its title means. */
  meaning?: string;
  /** Its least width in pixels, until the user gives it another. */
  size: number;
  /** The width at which none of its text is cut, if that varies. Such columns share the room that is left over. */
  fullSize?: number;
  /** A column that is `always` shown cannot be hidden. One shown `on request` starts hidden. */
  shown?: 'always' | 'on request';
  /** What the chooser lists it under. */
  group?: string;
  isNumeric?: boolean;
  cell: (row: Row) => ReactNode;
}

/** How a table is laid out, as the URL says. */
export interface Layout {
  /** Before `sort`, `columns` and `widths` in the URL. */
  prefix: '' | 'result_';
  sorting: { by: string; descending: boolean } | null;
  /** The columns to show. None: the usual ones. */
  columns: readonly string[];
  /** Each as `id:pixels`. */
  widths: readonly string[];
}

/** A list is never in an order that nothing on it explains, so the usual columns take in the sorted one. */
export function shownColumns<Row>(columns: readonly Column<Row>[], layout: Layout): Column<Row>[] {
  const hasChoice = columns.some(({ id }) => layout.columns.includes(id));
  return columns.filter(
    ({ id, shown }) =>
      shown === 'always' || (hasChoice ? layout.columns.includes(id) : !shown || id === layout.sorting?.by),
  );
}

export function parseWidths(widths: readonly string[]): Map<string, number> {
  return new Map(
    widths.flatMap((text) => {
      const [, id, pixels] = /^([^]*):(\d{1,4})$/.exec(text) ?? [];
      return id === undefined ? [] : [[id, Number(pixels)]];
    }),
  );
}

/** Widths that fill the room. They ignore the user's own, so that resizing one column leaves the others alone. */
export function fittedWidths<Row>(columns: readonly Column<Row>[], room: number): Map<string, number> {
  const total = (of: (column: Column<Row>) => number): number =>
    columns.reduce((sum, column) => sum + of(column), 0);
  const lack = ({ size, fullSize = 0 }: Column<Row>): number => Math.max(0, fullSize - size);
  const spare = Math.max(0, room - total(({ size }) => size));
  // Text that is cut comes first, and the rest is spread evenly.
  const granted = Math.min(1, spare / (total(lack) || 1));
  const rest = Math.max(0, spare - total(lack)) / (total(({ fullSize }) => (fullSize ? 1 : 0)) || 1);
  return new Map(
    columns.map((column) => [
      column.id,
      column.size + Math.floor(lack(column) * granted + (column.fullSize ? rest : 0)),
    ]),
  );
}
