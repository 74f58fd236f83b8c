import { Gunzip } from 'fflate';
import { Checksum, Damaged } from './checksum';
import { type Chunks, concat, inSmallChunks, uint32At } from './chunks';
import { Inflation } from './inflation';

const DAMAGED = 'the gzip data is damaged';
const TRAILER_BYTES = 8;
/** A member is announced only once its header, with the file's name, has passed. */
const LOOK_BACK_BYTES = 8192;
const ZEROS = new Uint8Array(4096);

/**
 * The native decoder is several times faster, but browsers stop it after the first member, and it drops
 * pending output on an error. So it is used where `reopen` lets fflate take over from the same byte.
 */
export async function* gunzip(chunks: Chunks, reopen?: () => Chunks): AsyncGenerator<Uint8Array> {
  if (!reopen) {
    yield* gunzipInScript(chunks);
    return;
  }
  let delivered = 0;
  try {
    for await (const chunk of gunzipNatively(chunks)) {
      delivered += chunk.length;
      yield chunk;
    }
  } catch {
    for await (const chunk of gunzipInScript(reopen())) {
      if (chunk.length > delivered) yield chunk.subarray(delivered);
      delivered = Math.max(0, delivered - chunk.length);
    }
  }
}

/** Feeds the decoder only when it has no output ready: piped, Node's would buffer hundreds of megabytes. */
async function* gunzipNatively(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const { readable, writable } = new DecompressionStream('gzip');
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const input = inSmallChunks(chunks);
  let ended = false;
  async function feed(): Promise<'fed'> {
    const next = await input.next();
    ended = next.done === true;
    await (next.done ? writer.close() : writer.write(next.value as Uint8Array<ArrayBuffer>));
    return 'fed';
  }
  try {
    let output = reader.read();
    let feeding: Promise<'fed'> | null = feed();
    for (;;) {
      const next = await Promise.race(feeding ? [output, feeding] : [output]);
      if (next === 'fed') {
        feeding = ended ? null : feed();
      } else if (next.done) {
        return;
      } else {
        yield next.value;
        output = reader.read();
      }
    }
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

/** Verifies each member against its trailer. Zeros after the last, with which tapes and `dd` fill a block, are passed over. */
async function* gunzipInScript(chunks: Chunks): AsyncGenerator<Uint8Array> {
  const decoder = new Gunzip();
  const inflation = new Inflation(decoder, DAMAGED);
  let recent: Uint8Array = new Uint8Array();
  let pushed = 0;
  const hasTrailerBefore = (offset: number): boolean => {
    const at = recent.length - (pushed - offset) - TRAILER_BYTES;
    const { crc, length } = inflation.checksum;
    return uint32At(recent, at) === crc && uint32At(recent, at + 4) === length;
  };
  decoder.onmember = (offset): void => {
    if (!hasTrailerBefore(offset)) throw new Damaged(DAMAGED);
    inflation.checksum = new Checksum();
  };
  const push = (chunk: Uint8Array): Iterable<Uint8Array> => {
    recent = concat(recent.subarray(-LOOK_BACK_BYTES), chunk);
    pushed += chunk.length;
    return inflation.push(chunk);
  };

  // Zeros wait until something follows them.
  let zeros = 0;
  for await (const chunk of inSmallChunks(chunks)) {
    const end = chunk.findLastIndex((byte) => byte !== 0) + 1;
    for (; end > 0 && zeros > 0; zeros -= Math.min(zeros, ZEROS.length))
      yield* push(ZEROS.subarray(0, zeros));
    if (end > 0) yield* push(chunk.subarray(0, end));
    zeros += chunk.length - end;
  }
  // The first few may still belong to the last member.
  for (let left = Math.min(zeros, 2 * TRAILER_BYTES); !hasTrailerBefore(pushed); left--) {
    if (left === 0) throw endsEarly(decoder) ? new Error('the gzip data is cut off') : new Damaged(DAMAGED);
    yield* push(ZEROS.subarray(0, 1));
  }
}

function endsEarly(decoder: Gunzip): boolean {
  try {
    decoder.push(new Uint8Array(), true);
    return false;
  } catch {
    return true;
  }
}
