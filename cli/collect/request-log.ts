import { randomBytes } from 'node:crypto';
import {
  access,
  constants,
  type FileHandle,
  mkdir,
  open,
  readdir,
  rm,
  stat,
  truncate,
} from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '@/cli/failure';
import { isAnotherProcess } from '@/cli/signals';
import { warn } from '@/cli/terminal';
import { messageOf } from '@/lib/text/errors';

/** The time, the writer's process, and what tells two writers apart. */
const OWN_FILE = /^otlp-\d{8}T\d{6}Z-(\d+)-[0-9a-f]{6}\.jsonl$/;
/** Far below the largest file that can be read. */
const FILE_BYTES = 2e9;
const LINE_FEED = 0x0a;

interface OpenFile {
  path: string;
  handle: FileHandle;
  length: number;
}

/** Appends export requests to a file of its own in a folder, one a line, as the OpenTelemetry Collector's file exporter does. */
export class RequestLog {
  private file: OpenFile | null = null;
  private next: { lines: string[]; written: Promise<void> } | null = null;
  private last: Promise<unknown> = Promise.resolve();

  private constructor(private readonly folder: string) {}

  static async open(folder: string): Promise<RequestLog> {
    try {
      await mkdir(folder, { recursive: true });
      await access(folder, constants.W_OK);
      for (const name of await readdir(folder)) {
        const writer = OWN_FILE.exec(name)?.[1];
        if (writer && !isAnotherProcess(Number(writer)))
          await dropUnfinishedLine(join(folder, name)).catch((error: unknown) => warn(messageOf(error)));
      }
    } catch (error) {
      throw new Failure(`--collect needs a folder that can be written to: ${messageOf(error)}`);
    }
    return new RequestLog(folder);
  }

  /** Resolves once the line is on disk. Lines that come during one write share the next. */
  append(line: string): Promise<void> {
    if (!this.next) {
      const lines: string[] = [];
      const written = this.last.then(() => {
        this.next = null;
        return this.write(Buffer.concat(lines.map((one) => Buffer.from(`${one}\n`))));
      });
      this.next = { lines, written };
      this.last = written.catch(() => undefined);
    }
    this.next.lines.push(line);
    return this.next.written;
  }

  private async write(bytes: Buffer): Promise<void> {
    if (this.file && (this.file.length > FILE_BYTES || !(await isInPlace(this.file)))) await this.close();
    const file = (this.file ??= await this.create());
    try {
      await file.handle.appendFile(bytes);
      await file.handle.datasync();
      file.length += bytes.length;
    } catch (error) {
      // The sender will try again, and its line must not follow half of this one.
      await file.handle.truncate(file.length).catch(() => this.close());
      throw error;
    }
  }

  private async create(): Promise<OpenFile> {
    const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
    const path = join(this.folder, `otlp-${time}-${process.pid}-${randomBytes(3).toString('hex')}.jsonl`);
    await mkdir(this.folder, { recursive: true });
    const handle = await open(path, 'ax');
    // A file's name is stored with its folder. Windows cannot open one, and has no need to.
    if (process.platform !== 'win32') {
      const folder = await open(this.folder);
      await folder.sync().finally(() => folder.close());
    }
    return { path, handle, length: 0 };
  }

  /** The next line starts another file. */
  async close(): Promise<void> {
    const { file } = this;
    this.file = null;
    await file?.handle.close();
  }
}

/** The user may clear the folder at any time, and what is written to a deleted file is lost. */
async function isInPlace({ path, handle, length }: OpenFile): Promise<boolean> {
  const [named, held] = await Promise.all([stat(path).catch(() => null), handle.stat()]);
  return named?.ino === held.ino && held.size === length;
}

/** A writer that was killed may leave half a line. It never acknowledged that request. */
async function dropUnfinishedLine(path: string): Promise<void> {
  const handle = await open(path);
  const { size } = await handle.stat();
  let [start, found] = [size, -1];
  try {
    const block = Buffer.alloc(1 << 16);
    while (start > 0 && found < 0) {
      const length = Math.min(block.length, start);
      start -= length;
      await handle.read(block, 0, length, start);
      found = block.subarray(0, length).lastIndexOf(LINE_FEED);
    }
  } finally {
    await handle.close();
  }
  const whole = start + found + 1;
  if (whole === 0) await rm(path);
  else if (whole < size) await truncate(path, whole);
}
