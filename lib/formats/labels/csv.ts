import { allBytes, type Content } from '@/lib/io/bytes';
import type { Reading } from '@/lib/io/records';
import { MAX_LABEL_TABLE_BYTES, MAX_PROBLEMS_IN_A_ROW } from '@/lib/formats/limits';
import { decoded } from '@/lib/formats/payload';
import { fromCsvCell } from '@/lib/text/csv';
import { type CsvRecord, readCsv } from '@/lib/io/csv';
import { decodeText } from '@/lib/io/text';
import { messageOf } from '@/lib/text/errors';
import { LABEL_FORMAT_VERSION } from '@/lib/model/annotation';

const REQUIRED = ['run_id', 'question', 'value', 'reviewer', 'time'];
const FLAGS = new Map([
  ...['true', 'yes', '1'].map((word) => [word, true] as const),
  ...['false', 'no', '0'].map((word) => [word, false] as const),
]);

/** Two of the telling columns are enough, so that the reader can say which others are missing. */
function isHeader(line: string): boolean {
  return (
    !line.includes('":') &&
    [/run.?id/i, /reviewer/i, /question/i].filter((name) => name.test(line)).length >= 2
  );
}

export function isLabelTable(start: string): boolean {
  return start.split(/[\r\n]/).some(isHeader);
}

export async function* readLabelTable({ chunks }: Content): AsyncGenerator<Reading> {
  const bytes = await allBytes(chunks, MAX_LABEL_TABLE_BYTES);
  if (!bytes)
    return yield {
      reason: `a labels table of more than ${MAX_LABEL_TABLE_BYTES / 1e6} MB; write it as JSON Lines`,
    };
  const faults: Reading[] = [];
  try {
    const records = readCsv(decodeText(bytes), REQUIRED, (fault) => {
      if (faults.push({ reason: fault.message }) > MAX_PROBLEMS_IN_A_ROW) throw fault;
    });
    for (const record of records) yield { value: labelIn(record), place: [`line ${record.line}`] };
    if (records.length + faults.length === 0) yield { reason: 'a labels table with no rows' };
    yield* faults;
  } catch (error) {
    yield { reason: messageOf(error) };
  }
}

/** A cell that makes no sense is passed on as it is, for the schema to name. */
function labelIn({ fields }: CsvRecord): Record<string, unknown> {
  const word = (name: string): string | undefined => fields.get(name)?.toLowerCase();
  // A list is written as JSON, and a single item may stand alone.
  const list = (name: string): unknown => {
    const cell = fields.get(name);
    return cell && [decoded(fromCsvCell(cell))].flat();
  };
  return {
    ...Object.fromEntries([...fields].map(([name, cell]) => [name, fromCsvCell(cell)])),
    hoplens_label:
      Number(word('hoplens_label')?.replace(',', '.') ?? LABEL_FORMAT_VERSION) || word('hoplens_label'),
    question: word('question'),
    value: word('value'),
    source: word('source'),
    acts: list('acts'),
    quotes: list('quotes'),
    blind: FLAGS.get(word('blind') ?? 'false') ?? word('blind'),
  };
}
