import { createTarDecoder } from 'modern-tar';
import { type Chunks, type Entry, extendTail, valuesOf } from './chunks';

const BLOCK_BYTES = 512;

/**
 * A stream that fails discards the entries that it has queued. So the decoder is lenient and always sees
 * a clean end, and damage is raised here, after the last entry that could be read.
 */
export async function* tarEntries(chunks: Chunks): AsyncGenerator<Entry> {
  const { readable, writable } = createTarDecoder();
  const writer = writable.getWriter();
  async function feed(): Promise<unknown> {
    let tail: Uint8Array = new Uint8Array();
    try {
      for await (const chunk of chunks) {
        tail = extendTail(tail, chunk, 2 * BLOCK_BYTES);
        await writer.write(chunk);
      }
      return tail.some((byte) => byte !== 0) ? new Error('the tar archive is cut off') : null;
    } catch (error) {
      return error;
    } finally {
      writer.close().catch(() => undefined);
    }
  }

  const feeding = feed();
  for await (const { header, body } of valuesOf(readable)) {
    const reader = body.getReader();
    if (header.type === 'file') yield { name: header.name, content: readOn(reader) };
    // The decoder can stall for good when a body is cancelled part-way, so the rest is read and dropped.
    while (!(await reader.read()).done);
  }
  const damage = await feeding;
  if (damage) throw damage;
}

/** Unlike `valuesOf`, leaves the stream open when its consumer stops early. */
async function* readOn(reader: ReadableStreamDefaultReader<Uint8Array>): AsyncGenerator<Uint8Array> {
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}
