import type { SourceFile } from '@/lib/formats/source';
import { streamOf, valuesOf } from '@/lib/io/bytes';
import { recent } from '@/lib/tasks/recent';

export interface ChosenFile {
  path: string;
  /** Null where the browser would not hand it over. */
  file: Blob | null;
}

export function isOneFile(chosen: readonly ChosenFile[]): boolean {
  return chosen.length === 1 && chosen.every(({ path }) => !path.includes('/'));
}

const SMALL_BYTES = 1 << 18;
const FILES_AT_ONCE = 64;

/** Opening a file takes trips to another process, so small ones are read whole, many as one. */
export function sourceFilesOf(chosen: readonly ChosenFile[]): SourceFile[] {
  const files = chosen.flatMap(({ path, file }) => (file ? { path, file } : []));
  const lastGroups = recent<(Uint8Array | null)[]>(2);
  const group = (at: number): Promise<(Uint8Array | null)[]> =>
    lastGroups(String(at), () => readSmall(files.slice(at * FILES_AT_ONCE, (at + 1) * FILES_AT_ONCE)));

  const whole = async (at: number): Promise<Uint8Array | null | undefined> => {
    const own = Math.floor(at / FILES_AT_ONCE);
    const reading = group(own);
    void group(own + 1);
    return (await reading)[at % FILES_AT_ONCE];
  };
  async function* chunks(file: Blob, at: number): AsyncGenerator<Uint8Array> {
    const bytes = await whole(at);
    yield* bytes ? [bytes] : valuesOf(file.stream());
  }
  return files.map(({ path, file }, at) => ({
    path,
    size: file.size,
    stream: () => streamOf(chunks(file, at)),
    slice: async (start, end) =>
      (await whole(at))?.slice(start, end) ?? new Uint8Array(await file.slice(start, end).arrayBuffer()),
  }));
}

/** Null for a large file. If one cannot be read, none is given: each is then read alone, where an error has its name. */
async function readSmall(files: readonly { file: Blob }[]): Promise<(Uint8Array | null)[]> {
  const small = files.map(({ file }) => file).filter(({ size }) => size <= SMALL_BYTES);
  const bytes = await new Blob(small).arrayBuffer().catch(() => null);
  if (bytes?.byteLength !== small.reduce((sum, { size }) => sum + size, 0)) return [];
  let end = 0;
  return files.map(({ file: { size } }) =>
    size > SMALL_BYTES ? null : new Uint8Array(bytes, (end += size) - size, size),
  );
}
