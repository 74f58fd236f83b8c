import { type ReactNode, useEffect, useRef, useState } from 'react';
import { LinkedMark } from '@/components/charts/LinkedMark';
import { useKeysWithin } from '@/components/keys/useKeys';
import { cellName } from '@/lib/demo/northstar/cells';
import type { JudgedCell } from '@/lib/demo/northstar/tally';
import { BOTTOM, cellAfter, COLUMNS, columnWidth, LEFT, MOVES, ROW_HEIGHT, ROWS, TOP } from './grid-geometry';
import { GridHeadings } from './GridHeadings';
import { effectsInWords, Glyph, type Mark, markOf, MARKS } from './marks';

interface GridProps {
  cells: readonly JudgedCell[];
  width: number;
  /** The cell whose run was open last, which gets the focus back. */
  returnTo: string | null;
}

/** The matrix as one tab stop. The arrow keys move inside it, and each cell links to its run. */
export function Grid({ cells, width, returnTo }: GridProps): ReactNode {
  const returning = cells.findIndex((cell) => cellName(cell) === returnTo);
  const [cursor, setCursor] = useState(Math.max(returning, 0));
  const grid = useRef<SVGGElement>(null);
  useEffect(() => grid.current?.querySelectorAll('a')[returning]?.focus(), [returning]);

  const onKeyDown = useKeysWithin(
    'In the matrix',
    MOVES.map(({ key, does, by }) => ({
      key,
      does,
      press: () => grid.current?.querySelectorAll('a')[cellAfter(cursor, by)]?.focus(),
    })),
  );

  const column = columnWidth(width);
  const draw = (cell: JudgedCell, row: number, across: number): ReactNode => {
    const index = row * COLUMNS + across;
    const [x, y] = [LEFT + across * column, TOP + row * ROW_HEIGHT];
    return (
      <g key={index} role="gridcell" onFocus={() => setCursor(index)}>
        <LinkedMark
          params={{ cell: cellName(cell) }}
          tabIndex={index === cursor ? 0 : -1}
          label={describe(cell)}
          target={{ x: x + 1, y: y + 1, width: column - 2, height: ROW_HEIGHT - 2 }}
        >
          <Glyph mark={markOf(cell)} x={x + column / 2} y={y + ROW_HEIGHT / 2} />
        </LinkedMark>
      </g>
    );
  };

  return (
    <svg width={LEFT + COLUMNS * column + 2} height={BOTTOM + 34}>
      <GridHeadings column={column} />
      <g ref={grid} role="grid" aria-label="Cells" onKeyDown={onKeyDown}>
        {Array.from({ length: ROWS }, (_, row) => (
          <g key={row} role="row">
            {cells.slice(row * COLUMNS, (row + 1) * COLUMNS).map((cell, across) => draw(cell, row, across))}
          </g>
        ))}
      </g>
      <Key marks={cells.map(markOf)} y={BOTTOM + 20} />
    </svg>
  );
}

function describe(cell: JudgedCell): string {
  const { principal, resource, source, path, approval, expected, outcome, effects } = cell;
  const place = `${principal}, ${resource}, ${source}, ${path} path, ${approval} approval`;
  return `${place}: ${MARKS[markOf(cell)].name}. Expected ${expected}; got ${outcome}, ${effectsInWords(effects)}.`;
}

/** Inside the drawing, so that a downloaded figure has it too. */
function Key({ marks, y }: { marks: Mark[]; y: number }): ReactNode {
  const entries = (Object.keys(MARKS) as Mark[])
    .map((mark) => ({ mark, count: marks.filter((other) => other === mark).length }))
    .filter(({ mark, count }) => mark !== 'error' || count > 0);
  const xOf = (at: number): number =>
    entries.slice(0, at).reduce((x, { mark }) => x + 64 + 6.2 * MARKS[mark].name.length, 9);
  return entries.map(({ mark, count }, at) => (
    <g key={mark}>
      <Glyph mark={mark} x={xOf(at)} y={y} />
      <text x={xOf(at) + 13} y={y} dy="0.35em" fontSize={11} fill="var(--ink)">
        {MARKS[mark].name} ({count})
      </text>
    </g>
  ));
}
