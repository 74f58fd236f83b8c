import { SIMULATED } from '@/lib/sql/queries/facets';
import { toCsv } from '@/lib/text/csv';
import { escapeLatex, escapeMarkdown } from '@/lib/text/markup';
import type { RowKey } from './compile';
import type { Table } from './compute';
import { dimensionNamed } from './dimensions';
import { cellText, columnTitle, failureLines, rowHeadings } from './format';
import { filterNotes, notesOn } from './notes';
import { labelUseOf } from './scope';

export type ExportFormat = 'md' | 'csv' | 'latex';

/** A cell as `hoplens tables --format json` prints it. CSV has the same fields in the same order. */
export interface CellRecord {
  table: string;
  row: RowKey;
  column: string;
  k: number;
  n: number;
  value: number | null;
  low: number | null;
  high: number | null;
  simulated: boolean;
  /** Whose labels it rests on. */
  labels: string;
  basis: string | null;
  method: string | null;
  at_least: number | null;
  at_most: number | null;
  failed_left_out: number;
  failed_counted: number;
  ran_k: number | null;
  ran_n: number | null;
  ran_value: number | null;
  ran_low: number | null;
  ran_high: number | null;
  /** In words, what narrowed the table's runs. */
  filter: string | null;
}

const FIELDS = [
  'column',
  'k',
  'n',
  'value',
  'low',
  'high',
  'simulated',
  'labels',
  'basis',
  'method',
  'at_least',
  'at_most',
  'failed_left_out',
  'failed_counted',
  'ran_k',
  'ran_n',
  'ran_value',
  'ran_low',
  'ran_high',
  'filter',
] satisfies (keyof CellRecord)[];

export function cellRecords({ definition, options, sources, columns, rows }: Table): CellRecord[] {
  const uses = columns.map(({ measure }) => labelUseOf(measure));
  const filter = filterNotes(options.filter).join(' ') || null;
  return rows.flatMap(({ key, cells }) =>
    cells.map(({ address, k, n, value, interval, bounds, omitted, failed, ran }, at) => {
      const use = uses[at];
      return {
        table: definition.id,
        row: key,
        column: columns[at]?.id ?? address.measure,
        k,
        n,
        value,
        low: interval?.low ?? null,
        high: interval?.high ?? null,
        simulated: definition.simulated ?? address.row[SIMULATED] === 'simulated',
        labels: definition.labels ?? ((use && sources[use]?.join('; ')) || 'the traces’ own'),
        basis: use === 'loss' ? options.filter.basis : null,
        method: interval?.method ?? null,
        at_least: bounds?.low ?? null,
        at_most: bounds?.high ?? null,
        failed_left_out: omitted,
        failed_counted: failed,
        ran_k: ran?.k ?? null,
        ran_n: ran?.n ?? null,
        ran_value: ran?.value ?? null,
        ran_low: ran?.interval?.low ?? null,
        ran_high: ran?.interval?.high ?? null,
        filter,
      };
    }),
  );
}

export function exportTables(tables: readonly Table[], format: ExportFormat): string {
  return format === 'csv' ? csv(tables) : tables.map(format === 'md' ? markdown : latex).join('\n');
}

/** One line a cell, with a column for every dimension of any table. */
function csv(tables: readonly Table[]): string {
  const names = [...new Set(tables.flatMap(({ definition }) => definition.rows))].filter(
    (name) => name !== SIMULATED,
  );
  const lines = tables.flatMap(cellRecords).map((record) => {
    const place = names.map((name) =>
      Object.hasOwn(record.row, name) ? (record.row[name] ?? 'unknown') : null,
    );
    return [record.table, ...place, ...FIELDS.map((field) => record[field])];
  });
  return toCsv([['table', ...names, ...FIELDS], ...lines]);
}

function headerOf({ definition, columns }: Table): string[] {
  return [...definition.rows.map((name) => dimensionNamed(name).title), ...columns.map(columnTitle)];
}

interface PrintedCell {
  value: string;
  details: string[];
}

function bodyOf({ definition, columns, rows }: Table): { names: string[]; cells: PrintedCell[] }[] {
  return rows.map(({ key, cells }) => ({
    names: rowHeadings(definition.rows, key),
    cells: columns.flatMap(({ measure }, at) => {
      if (!cells[at]) return [];
      const { value, fraction, interval, test } = cellText(measure, cells[at]);
      const details = [fraction, interval, test, ...failureLines(definition, measure, cells[at])];
      return { value, details: details.filter((detail) => detail !== null) };
    }),
  }));
}

const inOneLine = ({ value, details }: PrintedCell): string =>
  details.length > 0 ? `${value} (${details.join('; ')})` : value;

/** A pipe table, with the columns from `firstFigure` on set to the right. */
export function markdownTable(header: string[], rows: string[][], firstFigure = header.length): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |\n`;
  const rule = header.map((_, at) => (at < firstFigure ? '---' : '--:'));
  return [header, ...rows]
    .map((row) => line(row.map(escapeMarkdown)))
    .toSpliced(1, 0, line(rule))
    .join('');
}

function markdown(table: Table): string {
  const { id, title, about, rows } = table.definition;
  const body = bodyOf(table).map(({ names, cells }) => [...names, ...cells.map(inOneLine)]);
  const notes = notesOn(table).map((note) => `- ${escapeMarkdown(note)}\n`);
  return [
    `## ${escapeMarkdown(`${title} (${id})`)}\n`,
    `${escapeMarkdown(about)}\n`,
    markdownTable(headerOf(table), body, rows.length),
    ...(notes.length > 0 ? [notes.join('')] : []),
  ].join('\n');
}

function latex(table: Table): string {
  const { title, about, rows } = table.definition;
  const stacked = (cell: PrintedCell): string => {
    const details = cell.details.map((detail) => `{\\scriptsize ${escapeLatex(detail)}}`);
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
    ...notesOn(table).map((note) => `  \\par{\\footnotesize\\raggedright ${escapeLatex(note)}\\par}`),
    '\\end{table*}\n',
  ].join('\n');
}
