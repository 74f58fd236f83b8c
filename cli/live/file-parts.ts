import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Part } from '@/lib/formats/importer';
import { labels, policies } from '@/lib/formats/work';

/** The copy lets go of zlib's far larger buffer. */
export const compress = (text: string): Uint8Array => new Uint8Array(deflateRawSync(text, { level: 1 }));

const PENDING_CHARACTERS = 32_000_000;

/** A file's parts, which stay in memory for as long as it is followed. Those of families are compressed. */
export class FileParts {
  readonly families = new Map<string, Uint8Array[]>();
  /** Those that any family may need, and the user's work. */
  readonly shared: Part[] = [];
  private readonly pending = new Map<string, string[]>();
  private held = 0;

  get isEmpty(): boolean {
    return this.families.size + this.pending.size + this.shared.length === 0;
  }

  add(part: Part): void {
    const line = JSON.stringify(part);
    // Parsed again, since a piece cut from a long text would keep all of that text in memory.
    if (part.family === null || isWork(part)) return void this.shared.push(JSON.parse(line) as Part);
    const lines = this.pending.get(part.family) ?? [];
    lines.push(line);
    this.pending.set(part.family, lines);
    if ((this.held += line.length) > PENDING_CHARACTERS) this.finish();
  }

  finish(): this {
    for (const [family, lines] of this.pending) this.addChunks(family, [compress(lines.join('\n'))]);
    this.pending.clear();
    this.held = 0;
    return this;
  }

  /** Takes in what has been appended to the file. */
  extend(more: FileParts): void {
    for (const [family, chunks] of more.families) this.addChunks(family, chunks);
    for (const part of more.shared) this.shared.push(part);
  }

  partsOf(family: string): Part[] {
    return (this.families.get(family) ?? [])
      .flatMap((chunk) => inflateRawSync(chunk).toString().split('\n'))
      .map((line) => JSON.parse(line) as Part);
  }

  hasSame(family: string, other: FileParts): boolean {
    const [own, theirs] = [this, other].map(({ families }) => Buffer.concat(families.get(family) ?? []));
    return Boolean(theirs && own?.equals(theirs));
  }

  private addChunks(family: string, chunks: readonly Uint8Array[]): void {
    this.families.set(family, [...(this.families.get(family) ?? []), ...chunks]);
  }
}

export const isWork = ({ format }: Part): boolean => format === labels.format || format === policies.format;
