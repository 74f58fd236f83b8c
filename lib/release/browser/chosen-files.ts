import type { SourceFile } from '@/lib/formats/source';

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
  let next = 0;

  const streamOf = (file: Blob, at: number): ReadableStream<Uint8Array> => {
    for (next = Math.max(next, at); next < at + READ_AHEAD; next++) {
      const coming = files[next]?.file;
      if (coming && coming.size <= SMALL_BYTES)
        ahead.set(
          next,
          coming.arrayBuffer().catch(() => null),
        );
    }
    const read = ahead.get(at);
    ahead.delete(at);
    if (!read) return file.stream();
    return new ReadableStream({
      async start(controller) {
        // A file that could not be read ahead fails again here, where the error is reported.
        controller.enqueue(new Uint8Array((await read) ?? (await file.arrayBuffer())));
        controller.close();
      },
    });
  };
  return files.map(({ path, file }, at) => ({
    path,
    size: file.size,
    stream: () => streamOf(file, at),
    slice: async (start, end) => new Uint8Array(await file.slice(start, end).arrayBuffer()),
  }));
}
