import { closingQuote } from '@/lib/text/json';
import type { Content } from './bytes';
import { countLineEnds, parseJson } from './json';
import { MAX_RECORD_CHARACTERS } from './limits';
import { type Reading, textOf, TOO_LARGE } from './records';

const MARK = /["{}[\]]/g;

/**
 * Reads an object whose list under `key` may be too long to hold. Yields first the fields before that list, and then each
 * object in it. The fields after it are passed over.
 */
export async function* readWithList(content: Content, key: string): AsyncGenerator<Reading> {
  let place: 'before' | 'within' | 'after' = 'before';
  // The text since the last value that was yielded, and the line on which it starts. Null: too large to hold.
  let held: string | null = '';
  let [firstLine, line, depth] = [1, 1, 0];
  // An open string, of which only an escape that is cut in two is kept, and the end of the text so far.
  let [open, recent] = ['', ''];
  const opensList = new RegExp(`"${key}"\\s*:\\s*\\[$`);

  const hold = (text: string): void => {
    held = held === null || held.length + text.length > MAX_RECORD_CHARACTERS ? null : held + text;
    line += countLineEnds(text);
  };
  const reading = (ending = ''): Reading => {
    const parsed =
      held === null ? { reason: `line ${firstLine}: ${TOO_LARGE}` } : parseJson(held + ending, firstLine);
    return 'value' in parsed ? { ...parsed, place: [`line ${firstLine}`] } : { reason: parsed.reason };
  };

  for await (const piece of textOf(content)) {
    const text = open + piece;
    let start = open.length;
    open = '';
    const holdUpTo = (end: number): void => hold(text.slice(start, (start = end)));
    for (let match, at = 0; (MARK.lastIndex = at), (match = MARK.exec(text));) {
      const { 0: mark, index } = match;
      at = index + 1;
      if (mark === '"') {
        at = closingQuote(text, index) + 1;
        if (at > text.length) open = closingQuote(`${text}"`, index) === text.length ? '"' : '"\\';
      } else if (mark === '{' || mark === '[') {
        depth++;
        if (depth === (place === 'within' ? 3 : 1)) {
          holdUpTo(index);
          [held, firstLine] = ['', line];
          if (depth === 1) place = 'before';
        } else if (
          depth === 2 &&
          place === 'before' &&
          opensList.test(recent + text.slice(Math.max(at - 64, 0), at))
        ) {
          holdUpTo(at);
          yield reading(']}');
          place = 'within';
        }
      } else if (--depth === (place === 'within' ? 2 : 0) && place !== 'after') {
        holdUpTo(at);
        yield reading();
      } else if (depth === 1 && place === 'within') [place, held] = ['after', null];
    }
    holdUpTo(text.length);
    recent = (recent + piece.slice(-64)).slice(-64);
  }
  if (depth !== 0 || open)
    yield {
      reason: `cut off at line ${line}, or a quote or bracket before that is not closed`,
      isUnfinished: true,
    };
}
