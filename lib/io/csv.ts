import { type Options, parse } from 'csv-parse/browser/esm/sync';
import { countLineEnds } from './json';

export interface CsvRecord {
  /** Where it starts in the file, from 1. */
  line: number;
  /** Trimmed, by the column's name in lower case with underscores. Empty cells are left out. */
  fields: Map<string, string>;
}

interface Row {
  cells: string[];
  /** Its lines, from 0. */
  start: number;
  end: number;
}

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_TITLE_LINES = 100;
/** The rest of the file is parsed again after each. */
const MOST_OPEN_QUOTES = 100;
const AS_TYPED: Options = {
  trim: true,
  relax_quotes: true,
  relax_column_count: true,
  comment: '# ',
  comment_no_infix: true,
};

const columnName = (title: string): string =>
  title
    .replaceAll('"', '')
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');

const faultAt = (line: number, cause: string): Error => new Error(`line ${line}: ${cause}`);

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
  const lines = text.replace(/\x1a$/, '').split(/\r{0,2}\n|\r/);
  const { at, delimiter, names } = findHeader(lines.slice(0, MOST_TITLE_LINES), required);
  const twice = names.toSorted().find((name, index, sorted) => name && name === sorted[index + 1]);
  if (twice) throw faultAt(at + 1, `the column "${twice}" is there twice.`);

  const records: CsvRecord[] = [];
  for (let next = at + 1, faults = 0; next < lines.length; next++) {
    for (const { cells, start, end } of rowsOf(lines, next, delimiter)) {
      const line = start + 1;
      next = end;
      if (cells.slice(names.length).some(Boolean)) {
        const cause = `it has more cells than the header. Put quotes around a cell that holds "${delimiter}".`;
        onBadRow(faultAt(line, cause));
      } else if (
        cells.some(Boolean) &&
        names.some((name, index) => name !== columnName(cells[index] ?? ''))
      ) {
        const pairs = cells.map((cell, index) => [names[index] ?? '', cell] as const);
        records.push({ line, fields: new Map(pairs.filter(([name, cell]) => name && cell)) });
      }
    }
    while (next < lines.length && /^(?:# |\s*$)/.test(lines[next] ?? '')) next++;
    if (next === lines.length) break;
    const fault = faultAt(next + 1, 'a quote is not closed at the end of its cell.');
    if (++faults > MOST_OPEN_QUOTES) throw fault;
    onBadRow(fault);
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
      const names = (rowsOf([line], 0, delimiter)[0]?.cells ?? line.split(delimiter)).map(columnName);
      const missing = required.filter((name) => !names.includes(name));
      if (missing.length === 0) return { at, delimiter, names };
      if (missing.length < nearest.missing.length) nearest = { at, missing };
    }
  }
  throw faultAt(nearest.at + 1, `the header lacks ${nearest.missing.map((name) => `"${name}"`).join(', ')}.`);
}

/** The rows from a line on, up to the first whose quote is not closed. */
function rowsOf(lines: readonly string[], from: number, delimiter: string): Row[] {
  const rows: Row[] = [];
  const on_record = (cells: string[], { lines: count }: { lines: number }): null => {
    const end = from + count;
    const start = end - 1 - countLineEnds(cells.join(''));
    // Relaxed, an open quote would swallow the rows up to the next quote.
    if (end - start > 1) parse(lines.slice(start, end).join('\n'), { delimiter, trim: true });
    rows.push({ cells: cells.map((cell) => cell.trim()), start, end });
    return null;
  };
  try {
    parse(lines.slice(from).join('\n'), { ...AS_TYPED, delimiter, on_record });
  } catch {
    // The caller sees where the rows end.
  }
  return rows;
}
