import { Inflate } from 'fflate';
import { Checksum, Damaged } from './checksum';
import { type Chunks, type Entry, uint32At } from './chunks';
import { Cursor } from './cursor';
import { Inflation } from './inflation';
import { takeZipHeader, type ZipHeader } from './zip-header';

const [ENTRY, DESCRIPTOR, END] = [0x04034b50, 0x08074b50, 0x06054b50];
const DIRECTORY = 0x02014b50;
const FIRST_OF_A_SIGNATURE = 0x50;
/** A descriptor's signature, checksum and packed size. The unpacked size follows, in up to 12 more. */
const DESCRIPTOR_BYTES = 12;
/** A descriptor without a signature is as long, and is known by the signature that follows it. */
const LOOK_AHEAD = DESCRIPTOR_BYTES + 4;
const [STORED, DEFLATED] = [0, 8];

/** An entry's bytes as they stand in the archive. */
class PackedData {
  /** Known once all the data has been taken. */
  crc: number | null = null;
  private taken = 0;

  constructor(
    private readonly cursor: Cursor,
    private readonly header: ZipHeader,
  ) {}

  /** Null at its end, and where the archive is cut off. */
  async next(): Promise<Uint8Array | null> {
    if (this.crc !== null) return null;
    const { packedBytes, crc } = this.header;
    const ahead = await this.cursor.ahead(packedBytes === null ? LOOK_AHEAD : 1);
    const length = packedBytes === null ? this.beforeDescriptor(ahead) : packedBytes - this.taken;
    const chunk = this.cursor.take(length);
    this.taken += chunk.length;
    if (this.taken === packedBytes) this.crc = crc;
    return chunk.length > 0 ? chunk : null;
  }

  /** The data may hold the signature too, so a descriptor counts only if it states its own distance. */
  private beforeDescriptor(ahead: Uint8Array): number {
    const statesDistance = (start: number, sizeAt: number): boolean =>
      start >= 0 &&
      start + DESCRIPTOR_BYTES <= ahead.length &&
      uint32At(ahead, start + sizeAt) === (this.taken + start) >>> 0;
    const at = findSignature(ahead, (signature, at) =>
      signature === DESCRIPTOR
        ? statesDistance(at, 8)
        : (signature === ENTRY || signature === DIRECTORY) && statesDistance(at - DESCRIPTOR_BYTES, 4),
    );
    if (at < 0) return ahead.length < LOOK_AHEAD ? ahead.length : ahead.length - LOOK_AHEAD + 1;
    const isSigned = uint32At(ahead, at) === DESCRIPTOR;
    const start = isSigned ? at : at - DESCRIPTOR_BYTES;
    this.crc = uint32At(ahead, isSigned ? start + 4 : start);
    return start;
  }
}

function findSignature(bytes: Uint8Array, fits: (signature: number, at: number) => boolean): number {
  let at = bytes.indexOf(FIRST_OF_A_SIGNATURE);
  while (at >= 0 && !fits(uint32At(bytes, at), at)) at = bytes.indexOf(FIRST_OF_A_SIGNATURE, at + 1);
  return at;
}

/** Moves on to the next of these signatures, and returns it. Null: there is none. */
async function seek(cursor: Cursor, signatures: readonly number[]): Promise<number | null> {
  for (let ahead = await cursor.ahead(4); ahead.length >= 4; ahead = await cursor.ahead(4)) {
    const at = findSignature(ahead, (signature) => signatures.includes(signature));
    cursor.take(at < 0 ? ahead.length - 3 : at);
    if (at >= 0) return uint32At(ahead, at);
  }
  return null;
}

/** The last piece waits for the checksum, so that nothing of a small damaged entry is read. */
async function* contentOf(data: PackedData, { method, isEncrypted }: ZipHeader): AsyncGenerator<Uint8Array> {
  if (isEncrypted) throw new Error('it is encrypted; unzip it first');
  if (method !== STORED && method !== DEFLATED)
    throw new Error('it is compressed by a method other than deflate; unzip it first');
  const inflation = method === DEFLATED ? new Inflation(new Inflate(), 'its zip entry is damaged') : null;
  const checksum = inflation?.checksum ?? new Checksum();
  let last: Uint8Array | undefined;
  for (let packed = await data.next(); packed; packed = await data.next()) {
    if (!inflation) checksum.add(packed);
    for (const chunk of inflation?.push(packed) ?? [packed]) {
      if (last) yield last;
      last = chunk;
    }
  }
  if (data.crc !== null && checksum.crc !== data.crc) throw new Damaged('its checksum is wrong');
  if (last) yield last;
  if (data.crc === null) throw new Error('its zip entry is cut off');
}

/**
 * Reads from the front, without the directory at the end, so that a zip that is cut off still gives its entries.
 * fflate's own reader verifies no checksum, and ends an entry at any bytes that look like a header.
 */
export async function* zipEntries(chunks: Chunks): AsyncGenerator<Entry> {
  const cursor = new Cursor(chunks);
  let damagedAt: number | undefined;
  for (let slack = 0; ;) {
    const { offset } = cursor;
    const signature = await seek(cursor, [ENTRY, DIRECTORY, END]);
    if (cursor.offset > offset + slack) damagedAt ??= offset;
    const header = signature === ENTRY && (await takeZipHeader(cursor));
    if (header === null) damagedAt ??= offset;
    if (!header) break;
    const data = new PackedData(cursor, header);
    if (!/[\\/]$/.test(header.name)) yield { name: header.name, content: contentOf(data, header) };
    // Whatever was left unread need not be inflated.
    while (await data.next());
    slack = header.packedBytes === null ? 2 * DESCRIPTOR_BYTES : 0;
    if (slack > 0) cursor.take(DESCRIPTOR_BYTES);
  }
  if ((await seek(cursor, [END])) === null) throw new Error('the zip archive is cut off');
  if (damagedAt !== undefined) throw new Error(`the zip archive is damaged at byte ${damagedAt}`);
}
