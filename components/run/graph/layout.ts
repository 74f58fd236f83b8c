import type { Turn } from './tree';

export const NODE_HEIGHT = 22;
export const CHARACTER_WIDTH = 6.6;
export const LONGEST_NAME = 22;
const PADDING = 12;
const MARGIN = 4;
const MIN_GAP = 62;
/** An edge between groups carries a count for each status. */
const GROUP_GAP = 140;
const MAX_GAP = 180;
const BEND = 80;
/** Under a box, where its reserved calls are marked. */
export const MARK_HEIGHT = 15;
const MOST_TURNS = 60;
const MOST_ROWS = 24;
const MOST_COLUMNS = 6;

export type Point = [x: number, y: number];

export interface PlacedTurn {
  turn: Turn;
  /** The left end of the box's centre line. */
  x: number;
  y: number;
  width: number;
  /** The edge that leads here, from the sender. */
  route: Point[];
  /** The straight stretch at the edge's end, which carries its marks. */
  stretch: [Point, Point] | null;
}

export interface GraphLayout {
  placed: PlacedTurn[];
  width: number;
  height: number;
}

interface Cell {
  turn: Turn;
  column: number;
  row: number;
  sender: Cell | null;
}

/**
 * Sets trees on a grid, left to right, each turn's first delegation on its own row. A chain that reaches the
 * edge bends back. The grid depends on the data alone; `width` only stretches it. Null: too dense to draw.
 */
export function layOutGraph(roots: readonly Turn[], width: number): GraphLayout | null {
  const cells = fillGrid(roots);
  if (!cells) return null;

  const widths: number[] = [];
  for (const { turn, column } of cells) widths[column] = Math.max(widths[column] ?? 0, boxWidth(turn));
  const boxes = widths.reduce((sum, box) => sum + box, 0);
  const spare = (width - 2 * MARGIN - boxes) / Math.max(1, widths.length - 1);
  const gap = Math.floor(Math.min(MAX_GAP, Math.max(roots[0]?.hops ? GROUP_GAP : MIN_GAP, spare)));
  const left = (column: number): number => widths.slice(0, column).reduce((x, box) => x + box + gap, MARGIN);

  const rows = (cells.at(-1)?.row ?? 0) + 1;
  const bends = new Set(cells.filter((cell) => cell.column === cell.sender?.column).map((cell) => cell.row));
  const tops = [26];
  for (let row = 1; row < rows; row++)
    tops.push((tops.at(-1) ?? 0) + (bends.has(row) ? BEND : rows > 2 ? 42 : 54));

  const boxOf = ({ column, row }: Cell): Box => ({
    x: left(column),
    y: tops[row] ?? 0,
    width: widths[column] ?? 0,
  });
  const placed = cells.map((cell, index): PlacedTurn => {
    const { turn, sender } = cell;
    if (!sender) return { turn, ...boxOf(cell), route: [], stretch: null };
    const previousSibling = cells
      .slice(0, index)
      .findLast((other) => other.sender === sender && other.row > sender.row);
    const foot = boxOf(sender).y + NODE_HEIGHT / 2 + (sender.turn.reservedCalls.length > 0 ? MARK_HEIGHT : 0);
    const edge =
      sender.column === cell.column
        ? descend(foot, boxOf(cell))
        : connect(boxOf(sender), boxOf(cell), previousSibling && boxOf(previousSibling).y);
    return { turn, ...boxOf(cell), ...edge };
  });
  return { placed, width: left(widths.length) - gap + MARGIN, height: (tops.at(-1) ?? 0) + 32 };
}

function boxWidth({ name, again }: Turn): number {
  const characters = Math.min(name.length, LONGEST_NAME) + (again ? 2 : 0);
  return Math.max(72, Math.ceil(characters * CHARACTER_WIDTH) + PADDING);
}

function fillGrid(roots: readonly Turn[]): Cell[] | null {
  const cells: Cell[] = [];
  const pending = roots.toReversed().map((turn) => ({ turn, sender: null as Cell | null }));
  let row = -1;

  for (let next = pending.pop(); next; next = pending.pop()) {
    const { turn, sender } = next;
    if (sender?.turn.children[0] !== turn) row += 1;
    const cell = { turn, sender, row, column: sender ? sender.column + 1 : 0 };
    const chain = chainFrom(turn);
    cells.push(...(chain ? snake(cell, chain) : [cell]));
    row = cells.at(-1)?.row ?? row;
    if (cells.length + turn.children.length > MOST_TURNS || row >= MOST_ROWS || cell.column >= MOST_COLUMNS)
      return null;
    if (!chain) pending.push(...turn.children.toReversed().map((child) => ({ turn: child, sender: cell })));
  }
  return cells;
}

/** The turns below this one, if they never branch. A chain too long to draw is cut just past the limit. */
function chainFrom(start: Turn): Turn[] | null {
  const chain: Turn[] = [];
  let [next, sibling] = start.children;
  while (next && !sibling && chain.length <= MOST_TURNS) {
    chain.push(next);
    [next, sibling] = next.children;
  }
  return sibling ? null : chain;
}

/** Winds a chain to and fro between its first column and the fourth, clear of the branches to its left. */
function snake(head: Cell, chain: readonly Turn[]): Cell[] {
  const span = Math.max(1, 4 - head.column);
  const cells = [head];
  chain.forEach((turn, index) => {
    const [lap, step] = [Math.floor((index + 1) / span), (index + 1) % span];
    const column = head.column + (lap % 2 === 0 ? step : span - 1 - step);
    cells.push({ turn, column, row: head.row + lap, sender: cells[index] ?? null });
  });
  return cells;
}

type Box = Pick<PlacedTurn, 'x' | 'y' | 'width'>;
type Path = Pick<PlacedTurn, 'route' | 'stretch'>;

function descend(top: number, to: Box): Path {
  const x = to.x + to.width / 2;
  const stretch: [Point, Point] = [
    [x, top],
    [x, to.y - NODE_HEIGHT / 2],
  ];
  return { route: stretch, stretch };
}

/** Later delegations hang from a stem under their sender; each takes it up where the one before turned off. */
function connect(from: Box, to: Box, stemEnd: number | undefined): Path {
  const [start, end] = from.x < to.x ? [from.x + from.width, to.x] : [from.x, to.x + to.width];
  const stretch: [Point, Point] = [
    [start, to.y],
    [end, to.y],
  ];
  if (from.y === to.y) return { route: stretch, stretch };
  const stem = from.x + 8;
  return { route: [[stem, stemEnd ?? from.y + NODE_HEIGHT / 2], [stem, to.y], stretch[1]], stretch };
}
