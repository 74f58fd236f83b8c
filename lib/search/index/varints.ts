import type { Bytes } from '@/lib/io/gzip';

/** Writes whole numbers below 2^32 in seven bits a byte. */
export class VarintWriter {
  length = 0;
  private bytes = new Uint8Array(1 << 16);

  write(value: number): void {
    if (this.length + 5 > this.bytes.length) this.reserve(5);
    for (; value > 0x7f; value >>>= 7) this.bytes[this.length++] = value | 0x80;
    this.bytes[this.length++] = value;
  }

  /** Writes a stretch of ascending numbers as their count and the steps between them. */
  writeList(list: Uint32Array, from: number, to: number): void {
    this.write(to - from);
    for (let at = from, last = 0; at < to; at++) {
      const value = list[at] ?? 0;
      this.write(value - last);
      last = value;
    }
  }

  /** Hands over what was written, and starts afresh. */
  take(): Bytes {
    const written = this.bytes.slice(0, this.length);
    this.length = 0;
    return written;
  }

  private reserve(more: number): void {
    const larger = new Uint8Array(2 * (this.length + more));
    larger.set(this.bytes);
    this.bytes = larger;
  }
}

export class VarintReader {
  constructor(
    private readonly bytes: Bytes,
    private at = 0,
  ) {}

  read(): number {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      if (byte === undefined) throw new Error('It ends too early.');
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
  }

  readList(): Uint32Array {
    const length = this.read();
    if (length > this.bytes.length - this.at) throw new Error('It ends too early.');
    const list = new Uint32Array(length);
    for (let at = 0, value = 0; at < list.length; at++) list[at] = value += this.read();
    return list;
  }

  skipList(): void {
    for (let left = this.read(); left > 0; left--) this.read();
  }
}
