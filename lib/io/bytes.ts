export type Chunks = AsyncIterable<Uint8Array>;

/** Gives the bytes from `start` up to `end`, or up to the file's end. */
export type Slice = (start: number, end: number) => Promise<Uint8Array>;

/** A file that is being read. */
export interface Content {
  /** Its first bytes, by which to tell what it is. */
  head: Uint8Array;
  /** Everything, from the start. */
  chunks: Chunks;
}

/** One file of an archive. It is opened and read before the next is asked for, or not at all. */
export interface Entry {
  name: string;
  open(): Chunks;
}

/** Safari cannot iterate a stream by itself. */
export async function* valuesOf<Value>(stream: ReadableStream<Value>): AsyncGenerator<Value> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

export function streamOf(chunks: AsyncGenerator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks.return(undefined)),
  });
}

/** Takes chunks until they come to `size` bytes or end, and leaves the rest. */
export async function take(chunks: AsyncIterator<Uint8Array>, size: number): Promise<Uint8Array> {
  const taken: Uint8Array[] = [];
  let length = 0;
  for (let next; length < size && !(next = await chunks.next()).done; length += next.value.length)
    taken.push(next.value);
  return taken.length === 1 ? (taken[0] as Uint8Array) : concatenated(taken);
}

export function concatenated(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** Null if there are more than `most`. */
export async function allBytes(chunks: Chunks, most: number): Promise<Uint8Array | null> {
  const bytes = await take(chunks[Symbol.asyncIterator](), most + 1);
  return bytes.length > most ? null : bytes;
}

export function hasBytes(bytes: Uint8Array, expected: readonly number[], offset = 0): boolean {
  return expected.every((byte, index) => bytes[offset + index] === byte);
}
