import { type FileEntry, Reader, ZipReader } from '@zip.js/zip.js/lib/zip-core-custom.js';
import { type Chunks, type Entry, type Slice, valuesOf } from './bytes';
import { gunzip } from './gunzip';
import { unzstd } from './zstd';

const READ_BYTES = 1 << 20;
const DEFLATE = 8;
const ZSTANDARD = 93;
const ZIP_HEADER_BYTES = 30;
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, DEFLATE, 0, 0, 0, 0, 0, 0, 0);

/** Reads the directory at a zip's end, and then only the entries that are opened. */
export async function zipEntries(
  size: number,
  slice: Slice,
  onRead?: (position: number) => void,
): Promise<Entry[]> {
  // Reading a file takes a browser a trip to another process, so one read serves many small entries.
  let held: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() };
  async function read(start: number, length: number): Promise<Uint8Array> {
    if (start < held.start || start + length > held.start + held.bytes.length)
      held = { start, bytes: await slice(start, start + Math.max(length, READ_BYTES)) };
    return new Uint8Array(held.bytes.subarray(start - held.start, start - held.start + length));
  }

  async function* packedBytes({ offset, compressedSize }: FileEntry): Chunks {
    const header = new DataView((await read(offset, ZIP_HEADER_BYTES)).buffer);
    const start = offset + ZIP_HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
    const end = Math.min(start + compressedSize, size);
    for (let at = start; at < end; at += READ_BYTES) {
      onRead?.(at);
      yield await read(at, Math.min(READ_BYTES, end - at));
    }
  }

  /** Framed as gzip, a small entry is inflated and verified in a tenth of the time that `getData` takes. */
  async function* asGzip(entry: FileEntry): Chunks {
    yield GZIP_HEADER;
    yield* packedBytes(entry);
    yield new Uint8Array(Uint32Array.of(entry.crc32 ?? 0, entry.uncompressedSize).buffer);
  }

  async function* contentOf(entry: FileEntry): Chunks {
    if (entry.encrypted) throw new Error('it is encrypted');
    if (entry.compressionMethod === DEFLATE && entry.compressedSize > 0)
      return yield* gunzip(asGzip(entry), 'its zip entry');
    if (entry.compressionMethod === ZSTANDARD) return yield* unzstd(packedBytes(entry), entry.crc32 ?? 0);
    onRead?.(entry.offset);
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
    const written = entry.getData(writable, { checkCrc32: true, useWebWorkers: false });
    written.catch((error: unknown) => writable.abort(error)).catch(() => undefined);
    yield* valuesOf(readable);
    await written;
  }

  const reader = Object.assign(new Reader(null), { size, readUint8Array: read });
  const entries = await new ZipReader(reader)
    .getEntries({ filenameValidation: 'tolerant' })
    .catch((cause) => {
      throw new Error('the zip archive is damaged or cut off', { cause });
    });
  return entries.flatMap((entry) =>
    entry.directory || entry.symlink || entry.filename.endsWith('\\')
      ? []
      : { name: entry.filename, open: () => contentOf(entry) },
  );
}
