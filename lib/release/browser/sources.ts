// An import's files, as they were given. Each reader lays its own end to end in blocks, so that small files are
// written together and a piece of a large one can be read alone.
import type { SourceFile } from '@/lib/formats/source';
import { streamOf, take } from '@/lib/io/bytes';
import { type Bytes, encodeLines, gunzip, gunzipJson, gzip, isGzip } from '@/lib/io/gzip';
import { recent } from '@/lib/tasks/recent';
import { database } from './database';

const BLOCK_BYTES = 1 << 20;
/** In place of a block's number. */
const LISTING = -1;

type Listed = [path: string, size: number, passOver: string[]];

/** False if a file has changed since it was chosen, and so can no longer be read as it was. */
export async function storeSources(
  importId: string,
  reader: number,
  files: readonly SourceFile[],
): Promise<boolean> {
  const opened = await database();
  // Reading unpacks whatever begins like gzip.
  const put = async (at: number, bytes: Bytes): Promise<unknown> =>
    opened.put('sources', isGzip(bytes) ? await gzip(bytes) : bytes, [importId, reader, at]);
  const block = new Uint8Array(BLOCK_BYTES);
  let [blocks, filled] = [0, 0];
  for (const file of files) {
    const chunks = file.stream().getReader();
    for (let left = file.size; left > 0;) {
      let chunk = (await chunks.read().catch(() => null))?.value;
      if (!chunk || (left -= chunk.length) < 0) return false;
      while (filled + chunk.length >= BLOCK_BYTES) {
        block.set(chunk.subarray(0, BLOCK_BYTES - filled), filled);
        await put(blocks++, block);
        [chunk, filled] = [chunk.subarray(BLOCK_BYTES - filled), 0];
      }
      block.set(chunk, filled);
      filled += chunk.length;
    }
  }
  await put(blocks, block.slice(0, filled));
  const listing = files.map(({ path, size, passOver = [] }): Listed => [path, size, [...passOver]]);
  await put(LISTING, encodeLines([JSON.stringify(listing)]));
  return true;
}

export async function openSources(importId: string, reader: number): Promise<SourceFile[]> {
  const get = async (at: number): Promise<Bytes> => {
    const bytes = await (await database()).get('sources', [importId, reader, at]);
    if (!bytes) throw new Error("An import's files are missing from this browser's storage.");
    return bytes;
  };
  const blocks = recent<Bytes>(2);
  async function* chunks(start: number, end: number): AsyncGenerator<Uint8Array> {
    for (let at = Math.floor(start / BLOCK_BYTES); at * BLOCK_BYTES < end; at++) {
      const block = await blocks(String(at), async () => gunzip(await get(at)));
      yield block.slice(Math.max(start - at * BLOCK_BYTES, 0), end - at * BLOCK_BYTES);
    }
  }
  let next = 0;
  return ((await gunzipJson(await get(LISTING))) as Listed[]).map(([path, size, passOver]) => {
    const first = (next += size) - size;
    return {
      path,
      size,
      passOver: new Set(passOver),
      stream: () => streamOf(chunks(first, first + size)),
      slice: (start, end) => take(chunks(first + start, first + Math.min(end, size)), Infinity),
    };
  });
}
