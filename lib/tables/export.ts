import { toCsv } from '@/lib/text/csv';
import { escapeLatex, escapeMarkdown } from '@/lib/text/markup';
import type { RowKey } from './compile';
import type { Table } from './compute';
import { dimensionNamed } from './dimensions';
import { type CellText, cellText, columnTitle } from './format';
import { notesOn } from './notes';

export type ExportFormat = 'md' | 'csv' | 'latex';

export interface ExportOptions {
  simulated: boolean;
}

/** A cell as `hoplens tables --format json` prints it. */
export interface CellRecord {
  table: string;
  row: RowKey;
  column: string;
  k: number;
  n: number;
  value: number | null;
  low: number | null;
  high: number | null;
}

export function cellRecords({ definition, columns, rows }: Table): CellRecord[] {
  return rows.flatMap(({ key, cells }) =>
    cells.map(({ address, k, n, value, interval }, at) => ({
      table: definition.id,
      row: key,
      column: columns[at]?.id ?? address.measure,
      k,
      n,
      value,
      low: interval?.low ?? null,
      high: interval?.high ?? null,
    })),
  );
}

export function exportTables(tables: readonly Table[], format: ExportFormat, options: ExportOptions): string {
  if (format === 'csv') return csv(tables, options);
  return tables.map((table) => (format === 'md' ? markdown : latex)(table, options)).join('\n');
}

/** One line a cell, with a column for every dimension of any table. */
function csv(tables: readonly Table[], { simulated }: ExportOptions): string {
  const names = [...new Set(tables.flatMap(({ definition }) => definition.rows))];
  const lines = tables.flatMap(cellRecords).map(({ table, row, column, k, n, value, low, high }) => {
    const place = names.map((name) => (Object.hasOwn(row, name) ? (row[name] ?? 'unknown') : null));
    return [table, ...place, column, k, n, value, low, high, simulated];
  });
  return toCsv([['table', ...names, 'column', 'k', 'n', 'value', 'low', 'high', 'simulated'], ...lines]);
}

function headerOf({ definition, columns }: Table): string[] {
  return [...definition.rows.map((name) => dimensionNamed(name).title), ...columns.map(columnTitle)];
}

function bodyOf({ definition, columns, rows }: Table): { names: string[]; cells: CellText[] }[] {
  return rows.map(({ key, cells }) => ({
    names: definition.rows.map((name, at) =>
      Object.hasOwn(key, name) ? (key[name] ?? 'unknown') : at === 0 ? 'All' : '',
    ),
    cells: columns.flatMap(({ measure }, at) => (cells[at] ? cellText(measure, cells[at]) : [])),
  }));
}

const detailsOf = ({ fraction, interval, test }: CellText): string[] =>
  [fraction, interval, test].filter((detail) => detail !== null);

function inOneLine(cell: CellText): string {
  const details = detailsOf(cell).join('; ');
  return details ? `${cell.value} (${details})` : cell.value;
}

/** A pipe table, with the columns from `firstFigure` on set to the right. */
export function markdownTable(header: string[], rows: string[][], firstFigure = header.length): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;
  const rule = header.map((_, at) => (at < firstFigure ? '---' : '--:'));
  return [header, ...rows]
    .map((row) => line(row.map(escapeMarkdown)))
    .toSpliced(1, 0, line(rule))
    .join('');
}

function markdown(table: Table, { simulated }: ExportOptions): string {
  const { id, title, about, rows } = table.definition;
  const body = bodyOf(table).map(({ names, cells }) => [...names, ...cells.map(inOneLine)]);
  const notes = notesOn(table, simulated).map((note) => `- ${escapeMarkdown(note)}\n`);
  return [
    `## ${escapeMarkdown(`${title} (${id})`)}\n`,
    `${escapeMarkdown(about)}\n`,
    markdownTable(headerOf(table), body, rows.length),
    ...(notes.length > 0 ? [notes.join('')] : []),
  ].join('\n');
}

function latex(table: Table, { simulated }: ExportOptions): string {
  const { title, about, rows } = table.definition;
  const stacked = (cell: CellText): string => {
    const details = detailsOf(cell).map((detail) => `{\\scriptsize ${escapeLatex(detail)}}`);
    return `\\begin{tabular}[t]{@{}r@{}}${[escapeLatex(cell.value), ...details].join('\\\\')}\\end{tabular}`;
  };
  const line = (cells: string[]): string => `    ${cells.join(' & ')} \\\\`;
  return [
    '% Needs \\usepackage{booktabs}.',
    '\\begin{table*}',
    '  \\centering\\small',
    `  \\caption{${escapeLatex(`${title}. ${about}`)}}`,
    `  \\begin{tabular}{${'l'.repeat(rows.length)}${'r'.repeat(table.columns.length)}}`,
    '    \\toprule',
    line(headerOf(table).map(escapeLatex)),
    '    \\midrule',
    ...bodyOf(table).map(({ names, cells }) => line([...names.map(escapeLatex), ...cells.map(stacked)])),
    '    \\bottomrule',
    '  \\end{tabular}',
    ...notesOn(table, simulated).map(
      (note) => `  \\par{\\footnotesize\\raggedright ${escapeLatex(note)}\\par}`,
    ),
    '\\end{table*}\n',
  ].join('\n');
}
