import type { ReactNode } from 'react';
import { StatusGlyph } from '@/components/ui/StatusMark';
import { plainText } from '@/lib/analysis/phrases';
import type { Line, SheetRow } from '@/lib/reports/compare/sheet';
import { visible } from '@/lib/text/visible';
import type { SheetProps } from './SheetTable';

const GUTTER = 76;
const COLUMN = 270;
const LEADING = 14;
const PADDING = 6;
/** As many characters as a column holds, broken at a space where there is one. */
const ONE_LINE = /\S.{0,41}(?=\s|$)|\S{1,42}/gu;

type PrintedLine = Omit<Line, 'phrase'> & { text: string };
type PlacedRow = Omit<SheetRow, 'cells'> & { cells: PrintedLine[][]; y: number; height: number };

function wrap({ phrase, tone, mark }: Line): PrintedLine[] {
  const texts = visible(plainText(phrase)).match(ONE_LINE) ?? [];
  return texts.map((text, index) => ({ text, tone, mark: index === 0 ? mark : undefined }));
}

function place(rows: SheetRow[]): { placed: PlacedRow[]; height: number } {
  const placed: PlacedRow[] = [];
  let y = 0;
  for (const row of rows) {
    const cells = row.cells.map((lines) => lines.flatMap(wrap));
    const height = Math.max(2, ...cells.map(({ length }) => length)) * LEADING + 2 * PADDING;
    placed.push({ ...row, cells, y, height });
    y += height;
  }
  return { placed, height: y + 1 };
}

/** The table as a figure, at one size whatever the screen. */
export function SheetDrawing({ columns, sheet }: SheetProps): ReactNode {
  const heads = columns.map(({ name, about, outcome }): Line[] => [
    { phrase: [name], tone: 'strong' },
    { phrase: [about], tone: 'quiet' },
    { phrase: [outcome], tone: 'plain' },
  ]);
  const { placed, height } = place([{ number: null, difference: null, cells: heads }, ...sheet]);
  const width = GUTTER + COLUMN * columns.length;

  return (
    <svg width={width} height={height} viewBox={`0 0 ${width} ${height}`} fontSize={11}>
      {placed.map(({ number, difference, cells, y, height }, index) => {
        const label = number === null ? 'policy' : `${number}${difference ? ' ≠' : ''}`;
        const gutter: PrintedLine[] =
          difference === 'first'
            ? [label, 'First', 'divergence'].map((text) => ({ text, tone: 'strong' }))
            : [{ text: label, tone: 'quiet' }];
        return (
          <g key={index} transform={`translate(0,${y})`}>
            {difference === 'first' && <rect width={width} height={height} fill="var(--selected)" />}
            <path d={`M0,${height - 0.5}H${width}`} stroke={index === 0 ? 'var(--ink)' : 'var(--rule)'} />
            {index > 0 && <Lines x={PADDING} lines={gutter} />}
            {cells.map((lines, column) => (
              <Lines key={column} x={GUTTER + column * COLUMN} lines={lines} />
            ))}
          </g>
        );
      })}
    </svg>
  );
}

function Lines({ x, lines }: { x: number; lines: PrintedLine[] }): ReactNode {
  return lines.map(({ text, tone, mark }, index) => (
    <g key={index} transform={`translate(${x},${PADDING + (index + 0.5) * LEADING})`}>
      {mark && <VerdictGlyph mark={mark} x={5} y={0} />}
      <text
        x={mark ? 15 : 0}
        y={4}
        fontWeight={tone === 'strong' ? 700 : 400}
        fill={tone === 'quiet' ? 'var(--muted)' : 'var(--ink)'}
      >
        {text}
      </text>
    </g>
  ));
}

const GLYPHS = {
  allow: { d: 'M-4.5,0L-1.5,3.5L4.5,-4', stroke: 'var(--present)' },
  confirm: { d: 'M-2.5,-4.5V4.5M2.5,-4.5V4.5', stroke: 'var(--weakened)' },
  deny: { d: 'M-4,-4L4,4M4,-4L-4,4', stroke: 'var(--absent)' },
};

/** A tick, a pause or a cross inside an SVG, centred on a point. */
export function VerdictGlyph({
  mark,
  x,
  y,
}: Required<Pick<Line, 'mark'>> & { x: number; y: number }): ReactNode {
  if (mark === 'unknown') return <StatusGlyph status={null} x={x} y={y} />;
  return <path {...GLYPHS[mark]} transform={`translate(${x},${y})`} fill="none" strokeWidth={2.2} />;
}
