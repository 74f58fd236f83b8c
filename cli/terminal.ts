import { once } from 'node:events';
import type { Batch } from '@/lib/release/ingest/batches';
import { countOf, formatPercent } from '@/lib/text/numbers';
import { visible, visibleJson } from '@/lib/text/visible';
import { withoutSecrets } from './redaction';

const CLEAR_LINE = '\r\x1b[K';
const LOG_INTERVAL_MS = 10_000;

/** Writes to stdout, waiting for a slow reader. */
async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints text for a person, with hidden characters spelt out. */
export function print(text: string): Promise<void> {
  return write(visible(text));
}

/** A line in which trace text cannot start another. */
export function oneLine(text: string): string {
  return `${visible(text).replace(/\s/g, ' ')}\n`;
}

/** Prints one line of JSON, whose own escapes make it both harmless and exact. */
export function printJson(value: unknown): Promise<void> {
  return write(`${visibleJson(value)}\n`);
}

/** CSV has no escapes, so a terminal gets hidden characters spelt out, and a file or a program gets them as they are. */
export function printCsv(csv: string): Promise<void> {
  return process.stdout.isTTY ? print(csv) : write(csv);
}

/** Without secrets. Later lines are indented, so that a line break in a file's name cannot pass for a message of ours. */
export function warn(message: string): void {
  showProgress('');
  console.error(visible(withoutSecrets(message)).replace(/\n(?! )/g, '\n  '));
}

let lastLogged: number | undefined;

/** On a terminal, one line that rewrites itself. In a log, a line now and then, once the work proves long. */
export function showProgress(message: string): void {
  if (process.stderr.isTTY) return void process.stderr.write(CLEAR_LINE + message);
  if (!message) return;
  lastLogged ??= performance.now();
  if (performance.now() - lastLogged < LOG_INTERVAL_MS) return;
  lastLogged = performance.now();
  console.error(message);
}

/** Rows under a header, in aligned columns, with numbers to the right. */
export function textTable(columns: readonly string[], rows: readonly (readonly unknown[])[]): string {
  const show = (value: unknown): string =>
    visible(Array.isArray(value) ? JSON.stringify(value) : String(value ?? 'NULL')).replace(/\s/g, ' ');
  const cells = [columns, ...rows].map((row) => row.map(show));
  const layout = columns.map((_, at) => ({
    width: cells.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), 0),
    numeric: rows.some((row) => typeof row[at] === 'number'),
  }));
  const line = (row: readonly string[]): string =>
    layout
      .map(({ width, numeric }, at) => (numeric ? row[at]?.padStart(width) : row[at]?.padEnd(width)))
      .join('  ')
      .trimEnd();
  const rule = layout.map(({ width }) => '-'.repeat(width));
  return `${cells.toSpliced(1, 0, rule).map(line).join('\n')}\n`;
}

const BUCKETS = 256;

/** Buckets come in the order of their hexadecimal names, and fill evenly, so the name says how far the work is. */
export async function* withProgress(stage: string, batches: AsyncIterable<Batch>): AsyncGenerator<Batch> {
  let runs = 0;
  for await (const batch of batches) {
    yield batch;
    runs += batch.runs.length;
    const share = (Number.parseInt(batch.bucket, 16) + 1) / BUCKETS;
    showProgress(`${stage} ${formatPercent(share, 0)} (${countOf(runs, 'run')})`);
  }
  showProgress('');
}
