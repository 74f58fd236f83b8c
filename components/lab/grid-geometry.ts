import { type Axes, cellsOf } from '@/lib/matrix';
import { AXES } from '@/lib/demo/northstar/cells';

// The harness lists cells with the last axis changing fastest, so they fill this grid row by row.
const { principal, resource, ...across } = AXES;
export const ROW_AXES = { principal, resource };
export const COLUMN_AXES = across;

export const ROWS = cellsOf(ROW_AXES).length;
export const COLUMNS = cellsOf(COLUMN_AXES).length;

export const LEFT = 148;
export const HEADER_LINE = 20;
export const TOP = HEADER_LINE * (Object.keys(COLUMN_AXES).length + 1);
export const ROW_HEIGHT = 34;
export const BOTTOM = TOP + ROWS * ROW_HEIGHT;

/** Narrower than 30, the headings would touch: the figure scrolls instead. */
export function columnWidth(available: number): number {
  return Math.max(30, Math.min(44, Math.floor((available - LEFT - 2) / COLUMNS)));
}

interface Band {
  value: string;
  start: number;
  span: number;
}

/** The nested headings: for each axis, outermost first, the stretch that each of its values covers. */
export function bandsOf(axes: Axes): { axis: string; bands: Band[] }[] {
  const lines = cellsOf(axes);
  let span = lines.length;
  return Object.entries(axes).map(([axis, values]) => {
    span /= values.length;
    const bands = lines.map((line, start) => ({ value: line[axis] ?? '', start, span }));
    return { axis, bands: bands.filter(({ start }) => start % span === 0) };
  });
}

type Step = [rows: number, columns: number];

export const MOVES: { key: string; does: string; by: Step }[] = [
  { key: 'ArrowUp', does: 'Cell above', by: [-1, 0] },
  { key: 'ArrowDown', does: 'Cell below', by: [1, 0] },
  { key: 'ArrowLeft', does: 'Cell to the left', by: [0, -1] },
  { key: 'ArrowRight', does: 'Cell to the right', by: [0, 1] },
  { key: 'Home', does: 'First cell of the row', by: [0, -COLUMNS] },
  { key: 'End', does: 'Last cell of the row', by: [0, COLUMNS] },
];

/** The cell that a step leads to. It stops at the grid's edge. */
export function cellAfter(index: number, [rows, columns]: Step): number {
  const within = (count: number, place: number): number => Math.max(0, Math.min(place, count - 1));
  return (
    within(ROWS, Math.floor(index / COLUMNS) + rows) * COLUMNS + within(COLUMNS, (index % COLUMNS) + columns)
  );
}
