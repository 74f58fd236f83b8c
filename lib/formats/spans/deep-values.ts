// One deeply nested attribute must cost neither its batch nor its span, which may be the call that matters.
import { fieldsOf } from '@/lib/formats/payload';
import { type Parsed, parseJson } from '@/lib/io/json';
import type { Reading } from '@/lib/io/records';
import { closingQuote } from '@/lib/text/json';
import { exportIn } from './containers';

/** Lists and maps within one another. Each takes up to four of the levels that a JSON record may have. */
export const MAX_NESTING = 60;

/** Stands for all that lies deeper. */
export const CUT_MARK = `[cut off: nested more than ${MAX_NESTING} deep]`;

const OTLP_JSON = /^\s*\{\s*"resource_?(spans|logs)"/i;
const NESTING_KEY = /^"(array|kvlist)(Value|_value)"$/;

export const beginsOtlpJson = (text: string): boolean => OTLP_JSON.test(text);

/** Counts a cut value as a dropped attribute of its span or log record, so that the run says that it lacks something. */
export function markCutRecords(request: unknown): void {
  const { spans = [], logs = [] } = exportIn(fieldsOf(request)) ?? {};
  for (const record of [...spans, ...logs].map(({ value }) => fieldsOf(value))) {
    if (JSON.stringify(record).includes(CUT_MARK))
      record.droppedAttributesCount = Number(record.droppedAttributesCount ?? 0) + 1;
  }
}

function withoutDeepValues(text: string): string {
  const token = /["{}]/g;
  /** For each open object, how many lists and maps it lies in. */
  const open: number[] = [];
  let [kept, copied, keyStart, keyEnd] = ['', 0, 0, 0];
  for (let match; (match = token.exec(text));) {
    if (match[0] === '"') {
      keyStart = match.index;
      keyEnd = token.lastIndex = closingQuote(text, keyStart) + 1;
    } else if (match[0] === '{') {
      const nests = match.index - keyEnd < 8 && NESTING_KEY.test(text.slice(keyStart, keyEnd));
      const outer = open.at(-1) ?? 0;
      open.push(outer + Number(nests));
      if (nests && outer === MAX_NESTING)
        kept += `${text.slice(copied, keyStart)}"stringValue":"${CUT_MARK}"`;
    } else if (open.pop() === MAX_NESTING + 1 && open.at(-1) === MAX_NESTING) copied = token.lastIndex;
  }
  return open.length === 0 ? kept + text.slice(copied) : text;
}

/** Parses an export request as `parseJson` does, cutting its values off if only that makes it readable. */
export function parseOtlpJson(text: string, line: number): Parsed & { isCut?: true } {
  const whole = parseJson(text, line);
  if ('value' in whole) return whole;
  const cut = parseJson(withoutDeepValues(text), line);
  if (!('value' in cut)) return whole;
  markCutRecords(cut.value);
  return { value: cut.value, isCut: true };
}

export async function* withDeepRequests(readings: AsyncGenerator<Reading>): AsyncGenerator<Reading> {
  for await (const reading of readings) {
    if ('value' in reading || !reading.text) yield reading;
    else {
      const parsed = parseOtlpJson(reading.text, 1);
      yield 'value' in parsed
        ? { value: parsed.value, place: /^line \d+/.exec(reading.reason) ?? [] }
        : reading;
    }
  }
}
