import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import { isAssumed } from '@/lib/analysis/limits/statuses';
import { standaloneSvg } from '@/components/charts/standalone-svg';
import { useRun } from '@/components/run/context';
import { figureNote } from '@/components/run/describe';
import { useSelection } from '@/components/run/selection';
import { download } from '@/components/ui/download';
import { StatusGlyph } from '@/components/ui/StatusMark';
import { wordsOf } from '@/lib/analysis/limits/describe';
import { isConfirmed } from '@/lib/analysis/limits/list';
import { formatCount } from '@/lib/text/numbers';
import { visible } from '@/lib/text/visible';
import { outcomesOf, type Column, legendOf, startOfPage, whereStated } from './columns';

/** Columns are set in bands, one under the other. */
const BAND = 40;
const MOST_COLUMNS = 6 * BAND;
const MOST_ROWS = 40;
const [CELL, ROW, LETTER] = [26, 22, 6];

/** Draws the grid as a figure for a paper, out of sight, and saves it. */
export function GridDownload({ columns: all, onDone }: { columns: Column[]; onDone: () => void }): ReactNode {
  const open = useRun();
  const start = startOfPage(all, useSelection(), MOST_COLUMNS);
  const columns = all.slice(start, start + MOST_COLUMNS);
  const bands = Array.from({ length: Math.ceil(columns.length / BAND) || 1 }, (_, at) =>
    columns.slice(at * BAND, (at + 1) * BAND),
  );
  const rows = open.limits.slice(0, MOST_ROWS).map((followed) => ({
    words: visible(wordsOf(followed.limit, 70)),
    place: `${isConfirmed(followed.limit) ? '' : 'unconfirmed, '}${whereStated(open, followed.limit)}`,
    statusAt: new Map(followed.statuses.map((own) => [own.seq, own])),
    then: outcomesOf(open, followed)
      .map(({ text }) => text)
      .join(' · '),
  }));
  const left = Math.max(...rows.map(({ words, place }) => words.length + place.length + 6)) * LETTER;
  const right = left + Math.min(BAND, columns.length) * CELL + 12;
  const width = right + Math.max(...rows.map(({ then }) => then.length)) * LETTER;
  const bandHeight = (rows.length + 1.5) * ROW;

  const drawing = useRef<SVGSVGElement>(null);
  const save = useEffectEvent(() => {
    const note = figureNote(
      open,
      legendOf(open, columns),
      columns.length < all.length
        ? `Handoffs ${formatCount(start + 1)} to ${formatCount(start + columns.length)} of ${formatCount(all.length)}.`
        : '',
      rows.length < open.limits.length
        ? `The worst ${rows.length} of ${formatCount(open.limits.length)} limits.`
        : '',
    );
    if (drawing.current) download('limits.svg', 'image/svg+xml', standaloneSvg(drawing.current, note));
    onDone();
  });
  useEffect(() => save(), []);

  return (
    <div hidden>
      <svg
        ref={drawing}
        viewBox={`0 0 ${width} ${bands.length * bandHeight}`}
        fontSize={11}
        fill="var(--ink)"
      >
        {bands.map((band, index) => {
          const x = (at: number): number => left + (at + 0.5) * CELL;
          const isLast = index === bands.length - 1;
          return (
            <g key={index} transform={`translate(0,${index * bandHeight + 15})`}>
              <g fill="var(--muted)">
                <text x={4}>Limit</text>
                {band.length > 0 && (
                  <text x={left} textAnchor="end">
                    hop
                  </text>
                )}
                {band.map(({ seq, heading }, at) => (
                  <text key={seq} x={x(at)} textAnchor="middle">
                    {heading}
                  </text>
                ))}
                {isLast && <text x={right}>then</text>}
              </g>
              {rows.map(({ words, place, statusAt, then }, row) => (
                <g key={row} transform={`translate(0,${(row + 1) * ROW})`}>
                  <line x2={width} y1={-15} y2={-15} stroke="var(--rule)" />
                  <text x={4}>
                    {words} <tspan fill="var(--muted)">{place}</tspan>
                  </text>
                  {band.map(({ seq }, at) => {
                    const own = statusAt.get(seq);
                    return own === undefined ? (
                      <circle key={seq} cx={x(at)} cy={-4} r={1} fill="var(--muted)" />
                    ) : (
                      <StatusGlyph key={seq} status={own.status} assumed={isAssumed(own)} x={x(at)} y={-4} />
                    );
                  })}
                  {isLast && <text x={right}>{then}</text>}
                </g>
              ))}
            </g>
          );
        })}
      </svg>
    </div>
  );
}
