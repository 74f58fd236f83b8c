import { LINE_END, LineError } from './encoding';

export interface CsvRecord {
  /** Where it starts in the file, from 1. */
  line: number;
  /** Trimmed, by the column's name in lower case with underscores. Empty cells are left out. */
  fields: Map<string, string>;
}

const DELIMITERS = [',', ';', '\t', '|'];

const columnName = (title: string): string =>
  title
    .replaceAll('"', '')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');

/**
 * CSV as spreadsheets and people save it. The header is the first line that has every required column, and it
 * settles the delimiter. Lines above it, empty rows, `# comments` and repeats of the header are passed over.
 * A bad row throws, unless `onBadRow` takes it.
 */
export function readCsv(
  text: string,
  required: readonly string[],
  onBadRow: (fault: Error) => void = (fault) => {
    throw fault;
  },
): CsvRecord[] {
  const lines = text.replace(/\x1a$/, '').split(LINE_END);
  const { at, delimiter, names } = findHeader(lines, required);
  const twice = names.toSorted().find((name, index, sorted) => name && name === sorted[index + 1]);
  if (twice) throw new LineError(at + 1, `the column "${twice}" is there twice.`);

  const records: CsvRecord[] = [];
  for (const { line, cells } of splitRows(lines.slice(at + 1).join('\n'), delimiter, at + 2)) {
    if (!cells) {
      onBadRow(new LineError(line, 'a quote is not closed at the end of its cell.'));
    } else if (cells.slice(names.length).some(Boolean)) {
      const cause = `it has more cells than the header. Put quotes around a cell that holds "${delimiter}".`;
      onBadRow(new LineError(line, cause));
    } else if (cells.some(Boolean) && names.some((name, index) => name !== columnName(cells[index] ?? ''))) {
      const filled = cells.flatMap((cell, index) =>
        names[index] && cell ? [[names[index], cell] as const] : [],
      );
      records.push({ line, fields: new Map(filled) });
    }
  }
  return records;
}

function findHeader(
  lines: readonly string[],
  required: readonly string[],
): { at: number; delimiter: string; names: string[] } {
  let nearest = { at: 0, missing: required };
  for (const [at, line] of lines.entries()) {
    for (const delimiter of DELIMITERS) {
      const [row] = splitRows(line, delimiter, at + 1);
      const names = (row?.cells ?? line.split(delimiter)).map(columnName);
      const missing = required.filter((name) => !names.includes(name));
      if (missing.length === 0) return { at, delimiter, names };
      if (missing.length < nearest.missing.length) nearest = { at, missing };
    }
  }
  throw new LineError(
    nearest.at + 1,
    `the header lacks ${nearest.missing.map((name) => `"${name}"`).join(', ')}.`,
  );
}

/**
 * A row whose quote is not closed has no cells, and costs only its first line. d3-dsv reports no line numbers,
 * and lets such a quote swallow the rest of the file.
 */
function* splitRows(
  text: string,
  delimiter: string,
  firstLine: number,
): Generator<{ line: number; cells: string[] | null }> {
  const cell = new RegExp(
    `(?: *"([^"]*(?:""[^"]*)*)"[^\\S${delimiter}\\n]*|(?! *")([^${delimiter}\\n]*))([${delimiter}\\n])`,
    'y',
  );
  const rest = `${text}\n`;
  const cellsAt = (start: number): string[] | null => {
    const cells: string[] = [];
    cell.lastIndex = start;
    for (let match = cell.exec(rest); match; match = cell.exec(rest)) {
      const [, quoted, bare = '', after] = match;
      cells.push((quoted?.replaceAll('""', '"') ?? bare).trim());
      if (after === '\n') return cells;
    }
    return null;
  };

  for (let at = 0, line = firstLine; at < rest.length;) {
    const isSkipped = rest[at] === '\n' || rest.startsWith('# ', at);
    const cells = isSkipped ? null : cellsAt(at);
    const end = cells ? cell.lastIndex : at + 1;
    if (!isSkipped) yield { line, cells };
    for (; at < end; line++) at = rest.indexOf('\n', at) + 1;
  }
}
