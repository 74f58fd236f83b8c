/** JSON and CSV begin with ASCII, so without a byte order mark the zeros give UTF-16 away. */
export function encodingOf([first, second]: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

/** A fault in a file that someone can mend. The caller adds the file's name. */
export class LineError extends Error {
  constructor(line: number, cause: string) {
    super(`line ${line}: ${cause}`);
  }
}

export const LINE_END = /\r{0,2}\n|\r/;

/** UTF-8, UTF-16 with or without a byte-order mark, or else what Excel on Windows writes. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding, { fatal: encoding === 'utf-8' }).decode(bytes);
  } catch {
    const text = new TextDecoder().decode(bytes);
    // Unless it is streaming, Node 20 takes this for Latin-1, and loses the curly quotes and the euro sign.
    if (!/[^\0-\x7f\ufffd]/.test(text))
      return new TextDecoder('windows-1252').decode(bytes, { stream: true });
    const line = text.slice(0, text.indexOf('\ufffd')).split(LINE_END).length;
    throw new LineError(line, 'it is not UTF-8, though other parts of the file are. Save the file as UTF-8.');
  }
}
