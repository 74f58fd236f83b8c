import { FREELY_UNPACKED_BYTES, MAX_EXPANSION, MAX_FILE_BYTES } from '@/lib/formats/limits';
import type { Chunks } from './chunks';

/** Even an empty entry takes time and memory. */
const ENTRY_BYTES = 4096;

/** Ends the whole file that the user gave, and not just the entry that was being read. */
export class UnpacksTooFar extends Error {}

/** How much one file may unpack to, over all its layers. It grows with the packed bytes read, so a bomb is stopped early. */
export class Allowance {
  private packed = 0;
  private unpacked = 0;

  /** The file may be read a second time, which earns nothing more. */
  async *earning(chunks: Chunks): AsyncGenerator<Uint8Array> {
    let position = 0;
    for await (const chunk of chunks) {
      this.packed = Math.max(this.packed, (position += chunk.length));
      yield chunk;
    }
  }

  async *spending(chunks: Chunks): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      this.spend(chunk.length);
      yield chunk;
    }
  }

  spendOnEntry(): void {
    this.spend(ENTRY_BYTES);
  }

  private spend(bytes: number): void {
    this.unpacked += bytes;
    if (this.unpacked > MAX_FILE_BYTES)
      throw new UnpacksTooFar(`it unpacks to more than ${MAX_FILE_BYTES / 1e9} GB; split it`);
    if (this.unpacked > FREELY_UNPACKED_BYTES + MAX_EXPANSION * this.packed) {
      throw new UnpacksTooFar(
        `it unpacks to more than ${MAX_EXPANSION} times its size, as an archive bomb does; if you trust it, unpack it first`,
      );
    }
  }
}
