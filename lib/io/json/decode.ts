import { concat } from '@/lib/io/bytes/chunks';
import { encodingOf } from '@/lib/text/encoding';

/** Stands for bytes that are not UTF-8. JSON allows it nowhere, so their record fails at no cost to the others. */
export const UNDECODABLE = '\x15';

const LINE_FEED = 0x0a;
const STRICT = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
const LENIENT = new TextDecoder('utf-8', { ignoreBOM: true });

/** Returns the function that turns a file's chunks, in order, into text. */
export function decoderFor(head: Uint8Array): (chunk: Uint8Array) => string {
  const encoding = encodingOf(head);
  if (encoding !== 'utf-8') {
    const decoder = new TextDecoder(encoding);
    return (chunk) => decoder.decode(chunk, { stream: true });
  }
  // A strict decoder cannot go on after a fault, so each chunk is cut between characters and decoded alone.
  let begun: Uint8Array = new Uint8Array();
  return (chunk) => {
    const bytes = concat(begun, chunk);
    const end = endOfWholeCharacters(bytes);
    begun = bytes.slice(end);
    const whole = bytes.subarray(0, end);
    return strictly(whole) ?? lineByLine(whole);
  };
}

function endOfWholeCharacters(bytes: Uint8Array): number {
  // The first byte of a character of at least two, three or four.
  const back = [0xc0, 0xe0, 0xf0].findIndex((first, at) => (bytes.at(-1 - at) ?? 0) >= first);
  return bytes.length - (back + 1);
}

function strictly(bytes: Uint8Array): string | null {
  try {
    return STRICT.decode(bytes);
  } catch {
    return null;
  }
}

/** A sound line may hold the replacement character in its own right. */
function lineByLine(bytes: Uint8Array): string {
  let text = '';
  for (let start = 0, end; start < bytes.length; start = end) {
    end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    text += strictly(line) ?? LENIENT.decode(line).replaceAll('\uFFFD', UNDECODABLE);
  }
  return text;
}
