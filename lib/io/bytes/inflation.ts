import type { FlateStreamHandler } from 'fflate';
import { Checksum, Damaged } from './checksum';

/** fflate keeps all input that gives no output, and copies it at every step. Sound data never has this much. */
const MOST_IDLE_BYTES = 1 << 20;

interface Decoder {
  ondata: FlateStreamHandler;
  push(chunk: Uint8Array): void;
}

/** Drives one of fflate's decoders, which verify nothing themselves. */
export class Inflation {
  checksum = new Checksum();
  private readonly output: Uint8Array[] = [];
  private idle = 0;

  constructor(
    private readonly decoder: Decoder,
    private readonly damaged: string,
  ) {
    decoder.ondata = (chunk): void => {
      if (chunk.length === 0) return;
      this.idle = 0;
      this.checksum.add(chunk);
      this.output.push(chunk);
    };
  }

  /** What came out before any damage is yielded first. */
  *push(chunk: Uint8Array): Generator<Uint8Array> {
    this.idle += chunk.length;
    let isSound = this.idle <= MOST_IDLE_BYTES;
    try {
      this.decoder.push(chunk);
    } catch {
      isSound = false;
    }
    yield* this.output.splice(0);
    if (!isSound) throw new Damaged(this.damaged);
  }
}
