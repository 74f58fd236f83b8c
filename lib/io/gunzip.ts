import { Inflate, Z_OK } from 'pako';
import type { Chunks } from './bytes';

/** Deflate expands at most about a thousandfold, so this bounds what one step can hold. */
const STEP_BYTES = 65_536;

/**
 * Verifies each member's checksum. Not DecompressionStream: browsers stop it after the first member, and a log that
 * is appended to has many.
 */
export async function* gunzip(chunks: Chunks, what: string): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  let member: Inflate | undefined;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += STEP_BYTES) {
      const step = chunk.subarray(at, at + STEP_BYTES);
      // Tapes and `dd` fill the last block with zeros.
      if (member?.ended && !step.some(Boolean)) continue;
      if (!member || member.ended) {
        member = new Inflate();
        member.onData = (bytes): void => void output.push(bytes);
      }
      member.push(step);
      if (member.err !== Z_OK) throw new Error(`${what} is damaged`);
      yield* output.splice(0);
    }
  }
  if (!member?.ended) throw new Error(`${what} is cut off`);
}
