import { isProblem, type Part } from '@/lib/formats/importer';
import type { SourceFile } from '@/lib/formats/source';
import { parseOtlpJson } from '@/lib/formats/spans/deep-values';
import { otel } from '@/lib/formats/spans/importer';
import { MAX_RECORD_CHARACTERS } from '@/lib/io/limits';
import { isRecord } from '@/lib/text/json';

const REQUEST_START = /^\{"resource(Spans|Logs)":/;
const [LINE_FEED, BLOCK_BYTES, MARK_BYTES] = [0x0a, 1 << 22, 4096];

/** Of a log that grows faster than it is analysed. The page then gets many small updates, and not ever larger ones. */
const STEP_BYTES = 500_000;

const bytesOf = async (file: SourceFile, start: number, end: number): Promise<Buffer> =>
  Buffer.from((await file.slice?.(start, end)) ?? []);

/**
 * Reads a log of OTLP requests from where it left off. Such a file holds every run of a session, so
 * reading all of it after each request would fall ever further behind.
 */
export class OtlpTail {
  lines = 0;
  /** The last reading stopped before the end. */
  isBehind = false;
  /** The file ends in half a line. */
  isUnfinished = false;
  private readonly split = otel.splitter?.() ?? otel.split;
  private offset = 0;
  /** The first and the last bytes that were read, by which another file in its place is told. */
  private marks: Buffer = Buffer.alloc(0);

  static async recognises(file: SourceFile): Promise<boolean> {
    return file.size > 0 && REQUEST_START.test((await bytesOf(file, 0, 32)).toString());
  }

  async hasOnlyGrown(file: SourceFile): Promise<boolean> {
    return file.size > this.offset && this.marks.equals(await this.marksOf(file));
  }

  /** Gives the parts of the new lines. False: the file is not just such lines after all, and has to be read whole. */
  async readNewLines(file: SourceFile, take: (part: Part) => void): Promise<boolean> {
    let rest: Buffer = Buffer.alloc(0);
    const stop = this.offset > 0 ? this.offset + STEP_BYTES : Infinity;
    while (this.offset < stop && this.offset + rest.length < file.size) {
      const start = this.offset + rest.length;
      const block = await bytesOf(file, start, Math.min(file.size, start + BLOCK_BYTES));
      if (block.length === 0 || rest.length > MAX_RECORD_CHARACTERS) return false;
      rest = Buffer.concat([rest, block]);
      for (
        let end;
        this.offset < stop && (end = rest.indexOf(LINE_FEED)) >= 0;
        rest = rest.subarray(end + 1)
      ) {
        if (!this.readLine(rest.toString('utf8', 0, end), file.path, take)) return false;
        this.offset += end + 1;
      }
    }
    this.marks = await this.marksOf(file);
    this.isBehind = this.offset >= stop && this.offset < file.size;
    this.isUnfinished = !this.isBehind && rest.length > 0;
    // A last line is waited for, unless it lacks only its line feed.
    return this.isBehind || !('value' in parseOtlpJson(rest.toString(), 1));
  }

  private readLine(text: string, path: string, take: (part: Part) => void): boolean {
    const parsed = parseOtlpJson(text, ++this.lines);
    if (!('value' in parsed) || !isRecord(parsed.value) || !otel.recognises(parsed.value)) return false;
    for (const item of this.split(parsed.value, path)) {
      // What a lost span means for the file's runs is the whole reading's to say.
      if (isProblem(item)) return false;
      take(item);
    }
    return true;
  }

  private async marksOf(file: SourceFile): Promise<Buffer> {
    const length = Math.min(this.offset, MARK_BYTES);
    return Buffer.concat([
      await bytesOf(file, 0, length),
      await bytesOf(file, this.offset - length, this.offset),
    ]);
  }
}
