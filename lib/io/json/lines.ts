import { inSmallChunks, type Peeked } from '@/lib/io/bytes/chunks';
import { MAX_RECORD_CHARACTERS } from '@/lib/formats/limits';
import { decoderFor } from './decode';

/** Null stands for a line too long to hold. */
export type Line = string | null;

/** The mark with which DOS ends a file, and the zeros that a crash leaves at the end of one. */
const PADDING = '\x1a\0';

function extend(line: Line, text: string): Line {
  return line === null || line.length + text.length > MAX_RECORD_CHARACTERS ? null : line + text;
}

/** Files that were joined with `cat` keep their byte order marks. */
function withoutMark(line: Line): Line {
  return line?.startsWith('\uFEFF') ? line.replace(/^\uFEFF+/, '') : line;
}

function withoutPadding(line: Line): Line {
  if (line === null) return null;
  let end = line.length;
  while (end > 0 && PADDING.includes(line.charAt(end - 1))) end--;
  return line.slice(0, end);
}

/** Yields lines in batches, since a promise for each would cost more than parsing it. */
export async function* linesOf({ head, chunks }: Peeked): AsyncGenerator<Line[]> {
  const decode = decoderFor(head);
  let open: Line = '';
  let afterReturn = false;
  for await (const chunk of inSmallChunks(chunks)) {
    const decoded = decode(chunk);
    if (decoded === '') continue;
    const text = afterReturn && decoded.startsWith('\n') ? decoded.slice(1) : decoded;
    afterReturn = decoded.endsWith('\r');
    const lines: Line[] = text.includes('\r') ? text.split(/\r\n?|\n/) : text.split('\n');
    lines[0] = extend(open, lines[0] ?? '');
    open = lines.pop() as Line;
    if (lines.length > 0) yield lines.map(withoutMark);
  }
  yield [withoutPadding(withoutMark(open))];
}
