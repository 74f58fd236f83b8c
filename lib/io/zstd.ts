import { Decompress } from 'fzstd';
import type { Chunks } from './bytes';

/** Four bytes of Zstandard can stand for 128 kB, so this bounds what one step can hold. */
const STEP_BYTES = 4096;

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

/** Unpacks any number of frames. The decoder verifies nothing, so a zip entry's CRC-32 is checked here. */
export async function* unzstd(chunks: Chunks, expectedCrc?: number): AsyncGenerator<Uint8Array> {
  const damaged = `${expectedCrc === undefined ? 'the Zstandard data' : 'its zip entry'} is damaged`;
  const output: Uint8Array[] = [];
  let crc = -1;
  const decoder = new Decompress((bytes) => {
    for (let at = 0; at < bytes.length; at++)
      crc = (CRC_TABLE[(crc ^ (bytes[at] as number)) & 0xff] as number) ^ (crc >>> 8);
    output.push(bytes);
  });
  const push = (bytes: Uint8Array, isLast = false): void => {
    try {
      decoder.push(bytes, isLast);
    } catch (cause) {
      throw new Error(damaged, { cause });
    }
  };
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += STEP_BYTES) {
      push(chunk.subarray(at, at + STEP_BYTES));
      yield* output.splice(0);
    }
  }
  push(new Uint8Array(), true);
  yield* output;
  if (expectedCrc !== undefined && ~crc >>> 0 !== expectedCrc >>> 0) throw new Error(damaged);
}
