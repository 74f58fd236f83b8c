import type { Count } from '@/lib/stats/rate';
import type { MeasureKind } from '@/lib/reports/tables/definition';

/** A published number, with the precision at which it was printed. */
export type Figure = { printed: string } & ({ amount: number; decimals: number } | Count);

/** How a rate or a difference is printed. */
export type Unit = 'percent' | 'share';

export type DecimalMark = '.' | ',';

const WHOLE = String.raw`[1-9]\d{0,2}(?:[.,']\d{3})+|\d+`;
const FRACTION = new RegExp(`^(${WHOLE})/(${WHOLE})$`);
const DECIMALS = {
  '.': /^([+-]?)([1-9]\d{0,2}(?:[,']\d{3})+|\d*)(?:\.(\d{1,20}))?(?:%|pp)?$/,
  ',': /^([+-]?)([1-9]\d{0,2}(?:[.']\d{3})+|\d*)(?:,(\d{1,20}))?(?:%|pp)?$/,
};
const SCIENTIFIC = /^([+-]?\d+)(?:[.,](\d{1,20}))?e([+-]?\d{1,2})$/i;
// Absorbs binary rounding, so that a tie matches whichever way the source rounded it.
const SLACK = 1e-9;

const digitsOf = (grouped: string): string => grouped.replace(/\D/g, '');

/** Null if the text is no number when written with that decimal mark. */
function parseFigure(printed: string, mark: DecimalMark): Figure | null {
  const text = printed.normalize('NFKC').replace(/^'|\s/g, '').replace(/^[−–]/, '-').replaceAll('’', "'");
  const [, k, n] = FRACTION.exec(text) ?? [];
  if (k && n) return { printed, k: Number(digitsOf(k)), n: Number(digitsOf(n)) };
  const [, mantissa, places = '', exponent] = SCIENTIFIC.exec(text) ?? [];
  if (exponent) {
    const decimals = Math.min(Math.max(places.length - Number(exponent), 0), 20);
    return { printed, amount: Number(`${mantissa}.${places}e${exponent}`), decimals };
  }
  const [, sign = '', whole = '', part = ''] = DECIMALS[mark].exec(text) ?? [];
  return whole || part
    ? { printed, amount: Number(`${sign}${digitsOf(whole)}.${part}`), decimals: part.length }
    : null;
}

/** The decimal marks that some of these values can only be read with. */
export function marksShownBy(values: readonly string[]): DecimalMark[] {
  const needs = (mark: DecimalMark, other: DecimalMark): DecimalMark[] =>
    values.some((value) => parseFigure(value, mark) && !parseFigure(value, other)) ? [mark] : [];
  return [...needs('.', ','), ...needs(',', '.')];
}

/** A value such as 1,250 has two readings. It takes the mark of the file's other values; if none has one, 1.250 is a decimal. */
export function readFigure(printed: string, marks: readonly DecimalMark[]): Figure {
  const [withPoint, withComma] = [parseFigure(printed, '.'), parseFigure(printed, ',')];
  const either = withPoint ?? withComma;
  if (!either) throw new Error(`the value "${printed}" is not a number such as 47.69% or 300/629.`);
  if (
    !withPoint ||
    !withComma ||
    'k' in withPoint ||
    'k' in withComma ||
    withPoint.amount === withComma.amount
  )
    return either;
  if (marks.length === 1) return marks[0] === '.' ? withPoint : withComma;
  if (marks.length === 0 && printed.includes('.')) return withPoint;

  const [decimal, whole] = withPoint.decimals > 0 ? [withPoint, withComma] : [withComma, withPoint];
  throw new Error(
    `the value "${printed}" could be ${whole.amount} or ${decimal.amount.toFixed(3)}, and the file's other values ${marks.length === 0 ? 'do not show its decimal mark' : 'use both decimal marks'}. Write decimals with a point, and thousands with no mark.`,
  );
}

/** Sets a recomputed cell beside a figure, in the figure's own unit and precision. */
export function compare(
  figure: Figure,
  unit: Unit,
  kind: MeasureKind,
  { k, n, value }: Count & { value: number },
): { matches: boolean; recomputed: string } {
  if ('k' in figure) return { matches: figure.k === k && figure.n === n, recomputed: `${k}/${n}` };
  const { printed, amount, decimals } = figure;
  const hasSign = printed.endsWith('%');
  const isPercent = hasSign
    ? kind !== 'count'
    : unit === 'percent' && (kind === 'rate' || kind === 'difference');
  const scaled = isPercent ? value * 100 : value;
  return {
    matches: Math.abs(scaled - amount) <= 0.5 * 10 ** -decimals + SLACK,
    recomputed: scaled.toFixed(decimals) + (hasSign && isPercent ? '%' : ''),
  };
}
