export type Chunks = AsyncIterable<Uint8Array>;

/** One file of an archive. Its content must be read before the next entry is asked for, or not at all. */
export interface Entry {
  name: string;
  content: Chunks;
}

// Deflate expands at most about a thousandfold, so the size of a chunk bounds what one step can hold.
const CHUNK_BYTES = 65_536;

/** Safari cannot iterate a stream by itself. */
export async function* valuesOf<Value>(stream: ReadableStream<Value>): AsyncGenerator<Value> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

export async function* inSmallChunks(chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += CHUNK_BYTES) yield chunk.subarray(at, at + CHUNK_BYTES);
  }
}

export function concat(first: Uint8Array, second: Uint8Array): Uint8Array {
  if (first.length === 0) return second;
  const both = new Uint8Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

/** The last `length` bytes seen, given the previous such tail and a new chunk. */
export function extendTail(tail: Uint8Array, chunk: Uint8Array, length: number): Uint8Array {
  return (chunk.length >= length ? chunk : concat(tail, chunk)).subarray(-length);
}

export interface Peeked {
  /** At least as many bytes as were asked for, unless there are fewer in all. */
  head: Uint8Array;
  /** Everything, from the start. */
  chunks: Chunks;
  close(): Promise<unknown>;
}

export async function peek(source: Chunks, length: number): Promise<Peeked> {
  const iterator = source[Symbol.asyncIterator]();
  let head: Uint8Array = new Uint8Array();
  while (head.length < length) {
    const next = await iterator.next();
    if (next.done) break;
    head = concat(head, next.value);
  }
  async function* replay(): AsyncGenerator<Uint8Array> {
    yield head;
    for (let next = await iterator.next(); !next.done; next = await iterator.next()) yield next.value;
  }
  return { head, chunks: replay(), close: async () => iterator.return?.() };
}

export function hasBytes(bytes: Uint8Array, expected: readonly number[], offset = 0): boolean {
  return expected.every((byte, index) => bytes[offset + index] === byte);
}

/** Little-endian. Bytes past the end count as zeros. */
export function uint16At(bytes: Uint8Array, at: number): number {
  return (bytes[at] ?? 0) + (bytes[at + 1] ?? 0) * 0x100;
}

export function uint32At(bytes: Uint8Array, at: number): number {
  return uint16At(bytes, at) + uint16At(bytes, at + 2) * 0x10000;
}
