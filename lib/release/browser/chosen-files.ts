import type { SourceFile } from '@/lib/formats/source';
import { streamOf, valuesOf } from '@/lib/io/bytes';

export interface ChosenFile {
  path: string;
  /** Null where the browser would not hand it over. */
  file: Blob | null;
}

export function isOneFile(chosen: readonly ChosenFile[]): boolean {
  return chosen.length === 1 && chosen.every(({ path }) => !path.includes('/'));
}

const SMALL_BYTES = 1 << 18;
const READ_AHEAD = 64;

/** Opening a file takes a trip to another process, so small ones are read whole and many at a time. */
export function sourceFilesOf(chosen: readonly ChosenFile[]): SourceFile[] {
  const files = chosen.flatMap(({ path, file }) => (file ? { path, file } : []));
  const ahead = new Map<number, Promise<ArrayBuffer | null>>();

  /** Null for a large file. One that could not be read ahead fails again later, where the error is reported. */
  const whole = async (at: number): Promise<Uint8Array | null> => {
    for (const passed of ahead.keys()) if (passed < at || passed >= at + READ_AHEAD) ahead.delete(passed);
    for (const [step, { file }] of files.slice(at, at + READ_AHEAD).entries())
      if (file.size <= SMALL_BYTES && !ahead.has(at + step))
        ahead.set(
          at + step,
          file.arrayBuffer().catch(() => null),
        );
    const bytes = await ahead.get(at);
    return bytes ? new Uint8Array(bytes) : null;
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
