import { type Chunks, concat, inSmallChunks } from './chunks';

/** Reads a stream of chunks by the byte. */
export class Cursor {
  /** How many bytes have been taken. */
  offset = 0;
  private held: Uint8Array = new Uint8Array();
  private readonly input: AsyncIterator<Uint8Array>;

  constructor(chunks: Chunks) {
    this.input = inSmallChunks(chunks);
  }

  /** At least so many of the coming bytes, unless there are fewer in all. */
  async ahead(length: number): Promise<Uint8Array> {
    while (this.held.length < length) {
      const next = await this.input.next();
      if (next.done) break;
      this.held = concat(this.held, next.value);
    }
    return this.held;
  }

  /** Takes up to so many of the bytes that `ahead` gave. */
  take(length: number): Uint8Array {
    const taken = this.held.subarray(0, length);
    this.held = this.held.subarray(length);
    this.offset += taken.length;
    return taken;
  }
}
