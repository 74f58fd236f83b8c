import type { Peeked } from '@/lib/io/bytes/chunks';
import { CONVERT_IT } from '@/lib/formats/causes';
import { MAX_RECORD_CHARACTERS } from '@/lib/formats/limits';
import { closingQuote } from '@/lib/text/quotes';
import { type Line, linesOf } from './lines';
import { type Parsed, parseJson } from './parse';

/** A value with its place in a file that holds several, or the reason why a piece of the file gives none. */
export type Reading =
  { value: unknown; place: string[] } | { reason: string; isUnfinished?: boolean; cause?: 'foreign' };

export const EMPTY = 'empty';
const TOO_LARGE = `more than ${MAX_RECORD_CHARACTERS / 1e6} million characters in one JSON value`;
const LINES_TO_DECIDE = 16;
/** However few of them are filled. */
const MOST_LINES_TO_DECIDE = 100_000;

/** Between two indented objects, as `jq` and `cat` write them. */
const BETWEEN_DOCUMENTS = /(?<=\n\}\s{0,8})(?=\{\n)/;

const isBlank = (line: Line): boolean => line?.trim() === '';

function isWholeValue(line: Line | undefined): boolean {
  return (
    typeof line === 'string' &&
    /^\s*[{[]/.test(line) &&
    /[}\]]/.test(line.trimEnd().slice(-1)) &&
    'value' in parseJson(line, 1)
  );
}

/** One JSON document never has a whole value on its first or last line, nor on two lines in a row. */
function isJsonLines(head: Line[], isWholeFile: boolean): boolean {
  const lines = head.filter((line) => !isBlank(line));
  if (lines.length < 2 && isWholeFile) return false;
  return (
    lines[0] === null ||
    isWholeValue(lines[0]) ||
    (isWholeFile && isWholeValue(lines.at(-1))) ||
    lines
      .slice(0, LINES_TO_DECIDE)
      .some((line, index) => isWholeValue(line) && isWholeValue(lines[index + 1]))
  );
}

function* readingsOf(parsed: Parsed, place: string[]): Generator<Reading> {
  if ('reason' in parsed) yield parsed;
  else if (!Array.isArray(parsed.value) || parsed.value.length === 0) yield { value: parsed.value, place };
  else
    for (const [index, value] of parsed.value.entries())
      yield { value, place: [...place, `record ${index + 1}`] };
}

/** Two writers can leave two records on one line. */
function recordsOnLine(line: string, number: number): Parsed[] {
  const whole = parseJson(line, number);
  if ('value' in whole || !line.includes('}{')) return [whole];
  const pieces: Parsed[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < line.length; at++) {
    if (line[at] === '"') at = closingQuote(line, at);
    else if (line[at] === '{') depth++;
    else if (line[at] === '}' && --depth === 0) {
      const piece = parseJson(line.slice(start, (start = at + 1)), number);
      if ('reason' in piece) break;
      pieces.push(piece);
      if (isBlank(line.slice(start, start + 2)))
        return isBlank(line.slice(start)) ? pieces : [...pieces, whole];
    }
  }
  return [...pieces, whole];
}

async function* readJsonLines(head: Line[], rest: AsyncIterable<Line[]>): AsyncGenerator<Reading> {
  let number = 0;
  // Held until another line shows that its own was ended.
  let fault: { reason: string } | undefined;
  function* read(lines: Line[]): Generator<Reading> {
    for (const line of lines) {
      number++;
      if (fault) yield fault;
      fault = undefined;
      if (line === null) yield { reason: `line ${number}: ${TOO_LARGE}` };
      else if (!isBlank(line))
        for (const parsed of recordsOnLine(line, number)) {
          if ('reason' in parsed) fault = parsed;
          else yield* readingsOf(parsed, [`line ${number}`]);
        }
    }
  }
  yield* read(head);
  for await (const lines of rest) yield* read(lines);
  if (fault) yield { ...fault, isUnfinished: fault.reason.startsWith('cut off') };
}

/** Null when the text is too large. */
async function joinLines(head: Line[], rest: AsyncIterable<Line[]>): Promise<string | null> {
  if (head.includes(null)) return null;
  let text = head.join('\n');
  for await (const lines of rest) {
    if (lines.includes(null) || text.length > MAX_RECORD_CHARACTERS) return null;
    text += `\n${lines.join('\n')}`;
  }
  return text.length > MAX_RECORD_CHARACTERS ? null : text;
}

function* readDocuments(text: string): Generator<Reading> {
  const whole = parseJson(text, 1);
  const documents = 'reason' in whole && /^\s*\{/.test(text) ? text.split(BETWEEN_DOCUMENTS) : [];
  if (documents.length < 2) return yield* readingsOf(whole, []);
  let line = 1;
  for (const document of documents) {
    yield* readingsOf(parseJson(document, line), [`line ${line}`]);
    for (let at = document.indexOf('\n'); at >= 0; at = document.indexOf('\n', at + 1)) line++;
  }
}

/** Reads one JSON value, an array of records, or JSON Lines. Only the last is read without holding the whole file. */
export async function* readRecords(content: Peeked): AsyncGenerator<Reading> {
  const batches = linesOf(content);
  const head: Line[] = [];
  let [filled, characters, isWholeFile] = [0, 0, false];
  try {
    while (
      filled < LINES_TO_DECIDE &&
      head.length < MOST_LINES_TO_DECIDE &&
      characters < MAX_RECORD_CHARACTERS
    ) {
      const next = await batches.next();
      if ((isWholeFile = next.done === true)) break;
      for (const line of next.value as Line[]) {
        head.push(line);
        characters += line?.length ?? 0;
        if (!isBlank(line)) filled++;
      }
    }
  } catch (error) {
    // The source broke off before its shape was decided, but the whole lines so far are good.
    if (isWholeValue(head.find((line) => !isBlank(line)))) yield* readJsonLines(head, batches);
    throw error;
  }

  if (filled === 0 && isWholeFile) {
    yield { reason: EMPTY, cause: 'foreign' };
  } else if (isJsonLines(head, isWholeFile)) {
    yield* readJsonLines(head, batches);
  } else if (!/^\s*[{[]/.test(head.find((line) => !isBlank(line)) ?? '{')) {
    yield { reason: `not JSON: it does not begin with { or [; ${CONVERT_IT}`, cause: 'foreign' };
  } else {
    const text = await joinLines(head, batches);
    if (text === null) yield { reason: `${TOO_LARGE}; write it as JSON Lines` };
    else yield* readDocuments(text);
  }
}
