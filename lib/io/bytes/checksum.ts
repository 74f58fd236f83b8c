import { ZipPassThrough } from 'fflate';

/** What was unpacked before it cannot be trusted, unlike what came before a cut. */
export class Damaged extends Error {}

/** The CRC-32 of what has been unpacked so far, as zip and gzip record it. */
export class Checksum {
  // fflate offers its CRC-32 only through an entry that is being written.
  private readonly entry = Object.assign(new ZipPassThrough(''), { ondata: (): void => undefined });

  add(chunk: Uint8Array): void {
    this.entry.push(chunk);
  }

  get crc(): number {
    this.entry.push(new Uint8Array(), true);
    return this.entry.crc >>> 0;
  }

  /** Modulo 2^32. */
  get length(): number {
    return this.entry.size >>> 0;
  }
}
