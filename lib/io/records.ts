import type { Content } from './bytes';
import { countLineEnds, parseJson } from './json';
import { MAX_RECORD_CHARACTERS } from './limits';
import { decoderFor } from './text';

/** A value with its place in a file that holds several, or the reason why a piece of the file gives none. */
export type Reading =
  | { value: unknown; place: string[] }
  | { reason: string; text?: string; isUnfinished?: boolean; cause?: 'foreign' };

export const TOO_LARGE = `more than ${MAX_RECORD_CHARACTERS / 1e6} million characters in one JSON value; write it as JSON Lines`;

/** Files that were joined with `cat` keep their byte order marks. */
const OPENING_LINE = /\n\uFEFF*(?=[{[])/g;
const SPREAD_VALUE = /^\s*(?:\[|\{\s*\n)/;
const CUT_OFF = 'cut off';
/** The mark with which DOS ends a file, and the zeros that a crash leaves at the end of one. */
const PADDING = /(?<![\0\x1a])[\0\x1a]+$/;

/**
 * Reads one JSON value, an array of records, JSON Lines, or indented objects in a row, holding one value at a time.
 * Within a value, `{` or `[` follows only `,`, `:` or `[`. So any other line that starts with one starts a value.
 */
export async function* readRecords(content: Content): AsyncGenerator<Reading> {
  // Null once it is too large to hold.
  let held: string | null = '';
  let [firstLine, line, lastMark, isAlone] = [1, 1, '', true];
  const hold = (text: string): void => {
    held = held === null || held.length + text.length > MAX_RECORD_CHARACTERS ? null : held + text;
    line += countLineEnds(text);
    lastMark = text.trimEnd().at(-1) ?? lastMark;
  };
  for await (const text of textOf(content)) {
    let start = 0;
    for (const { 0: lineEnd, index } of text.matchAll(OPENING_LINE)) {
      hold(text.slice(start, index + 1));
      start = index + lineEnd.length;
      if (lastMark === '' || ',:['.includes(lastMark)) continue;
      for (const reading of readingsOf(held, firstLine, false)) yield reading;
      [held, firstLine, isAlone] = ['', line, false];
    }
    hold(text.slice(start));
  }
  if (held && '\0\x1a'.includes(lastMark)) held = held.replace(PADDING, '');
  // A line end finishes a line of JSON Lines, but not a value that is spread over lines.
  const cutOff = SPREAD_VALUE.test(held ?? '') ? CUT_OFF : `${CUT_OFF} at line ${line},`;
  for (const reading of readingsOf(held, firstLine, isAlone))
    yield 'reason' in reading ? { ...reading, isUnfinished: reading.reason.startsWith(cutOff) } : reading;
}

/** Every line ends in "\n", which is kept back until the next line's first character is known. */
export async function* textOf({ head, chunks }: Content): AsyncGenerator<string> {
  const decode = decoderFor(head);
  const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text);
  let kept = '';
  for await (const chunk of chunks) {
    // Never flushed: a character that is cut in two belongs to a record that is cut off.
    const text = kept + decode(chunk, { stream: true });
    kept = /(?:\r\n?|\n)\uFEFF*$/.exec(text.slice(-4))?.[0] ?? '';
    yield withLineFeeds(text.slice(0, text.length - kept.length));
  }
  yield withLineFeeds(kept);
}

function* readingsOf(held: string | null, firstLine: number, isAlone: boolean): Generator<Reading> {
  if (held === null) return yield { reason: `line ${firstLine}: ${TOO_LARGE}` };
  const text = held.replace(/^\uFEFF+/, '');
  const whole = parseJson(text, firstLine);
  if ('value' in whole) return yield* recordsIn(whole, isAlone ? [] : [`line ${firstLine}`]);

  // Among JSON Lines, a bad line costs only itself.
  const filled = text.trim();
  const ends = [filled.split('\n', 1)[0] ?? '', filled.slice(filled.lastIndexOf('\n') + 1)];
  const isCutValue = SPREAD_VALUE.test(filled) && whole.reason.startsWith(CUT_OFF);
  const isLines =
    !isCutValue &&
    filled.includes('\n') &&
    ends.some((end) => end.startsWith('{') && 'value' in parseJson(end, 1));
  for (const [index, piece] of (isLines ? text.split('\n') : [text]).entries()) {
    // `cat`, or two writers at once, can leave no line end between two objects.
    for (let [rest, line] = [piece, firstLine + index]; rest.trim();) {
      const parsed = rest === text ? whole : parseJson(rest, line);
      const one = 'next' in parsed ? rest.slice(0, parsed.next) : rest;
      const own = one === rest ? parsed : parseJson(one, line);
      yield* 'value' in own ? recordsIn(own, [`line ${line}`]) : [{ reason: own.reason, text: one }];
      [rest, line] = [rest.slice(one.length), line + countLineEnds(one)];
    }
  }
}

function* recordsIn({ value }: { value: unknown }, place: string[]): Generator<Reading> {
  if (!Array.isArray(value) || value.length === 0) return yield { value, place };
  for (const [index, item] of value.entries())
    yield { value: item, place: [...place, `record ${index + 1}`] };
}
