import { createTarDecoder } from 'modern-tar';
import { messageOf } from '@/lib/text/errors';
import {
  allBytes,
  type Chunks,
  type Content,
  type Entry,
  type Slice,
  streamOf,
  take,
  valuesOf,
} from './bytes';
import { gunzip } from './gunzip';
import {
  FREELY_UNPACKED_BYTES,
  MAX_ARCHIVE_LAYERS,
  MAX_EXPANSION,
  MAX_FILE_BYTES,
  MAX_NESTED_ZIP_BYTES,
} from './limits';
import { isSystemFile, normalisePath } from './paths';

/** A file on disk or in the browser. */
export interface ByteSource {
  /** With forward slashes, starting at the PATH given or the item dropped. */
  path: string;
  size: number;
  stream(): ReadableStream<Uint8Array>;
  /** Lets a zip be read an entry at a time. Without it, a zip is held in memory. */
  slice?: Slice;
}

/** With `damage`, items came from the file or from within it, and are void: a checksum follows what it covers. */
export interface Unreadable {
  file: string;
  reason: string;
  cause?: 'damage';
}

export interface Visitor<Item> {
  read(file: string, content: Content): AsyncIterable<Item>;
  /** Asked of every file, archives too, before it is opened. */
  wants?(file: string): boolean;
  /** Chooses which of a zip's entries are read, and in what order. */
  arrange?(entries: Entry[]): Entry[];
  onRead?(position: number): void;
}

const HEAD_BYTES = 65_536;
/** Even an empty entry takes time and memory. */
const ENTRY_BYTES = 4096;

const PACKINGS = Object.entries({
  gzip: /^\x1f\x8b/,
  zip: /^PK(?:\x03\x04|\x05\x06)/,
  // "ustar" alone could stand in a text; a header also pads its fields with zeros.
  tar: /^.{257}ustar(?:\0| {2}\0)/s,
  '7z': /^7z\xbc\xaf/,
  bzip2: /^BZh/,
  RAR: /^Rar!\x1a/,
  xz: /^\xfd7zXZ/,
  Zstandard: /^\x28\xb5\x2f\xfd/,
});

/** Ends `file`, from however deep within it. */
class Damage extends Error {
  constructor(
    readonly file: string,
    message: string,
  ) {
    super(message);
  }
}

/**
 * Hands each plain file within a source to `read`. Nothing is written to disk: an entry's name only labels it,
 * and always beneath its archive's.
 */
export function unpack<Item>(source: ByteSource, visitor: Visitor<Item>): AsyncGenerator<Item | Unreadable> {
  return new Unpacker(source, visitor).items();
}

// Not closures: each new generator function gets a hidden class, which keeps its file in memory until a full collection.
class Unpacker<Item> {
  private unpacked = 0;
  private given = 0;

  constructor(
    private readonly source: ByteSource,
    private readonly visitor: Visitor<Item>,
  ) {}

  items(): AsyncGenerator<Item | Unreadable> {
    const { source, visitor } = this;
    let position = 0;
    const advance = (bytes: number): void => visitor.onRead?.((position += bytes));
    return this.visit(source.path, () => this.counted(source.path, chunksOf(source), advance), 0);
  }

  private readonly count = (bytes: number): void => {
    const { source } = this;
    if ((this.unpacked += bytes) > MAX_FILE_BYTES)
      throw new Damage(source.path, `it unpacks to more than ${MAX_FILE_BYTES / 1e9} GB (split it)`);
    if (this.unpacked > FREELY_UNPACKED_BYTES + MAX_EXPANSION * source.size) {
      const bomb = `it unpacks to more than ${MAX_EXPANSION} times its size, as an archive bomb does`;
      throw new Damage(source.path, `${bomb} (if you trust it, unpack it first)`);
    }
  };

  /** A failure of these chunks is the fault of `file`, whoever reads them. */
  private async *counted(file: string, chunks: Chunks, add = this.count): AsyncGenerator<Uint8Array> {
    try {
      for await (const chunk of chunks) {
        add(chunk.length);
        yield chunk;
      }
    } catch (error) {
      throw error instanceof Damage ? error : new Damage(file, messageOf(error));
    }
  }

  private async *visit(
    file: string,
    open: () => AsyncGenerator<Uint8Array>,
    layers: number,
  ): AsyncGenerator<Item | Unreadable> {
    if (isSystemFile(file) || this.visitor.wants?.(file) === false) return;
    const before = this.given;
    try {
      yield* this.readLayer(file, open(), layers);
    } catch (error) {
      if (error instanceof Damage && error.file !== file) throw error;
      yield {
        file,
        reason: `${messageOf(error).replace(/\.$/, '')}, so none of it is used`,
        cause: this.given > before ? 'damage' : undefined,
      };
    }
  }

  private async *readLayer(
    file: string,
    rest: AsyncGenerator<Uint8Array>,
    layers: number,
  ): AsyncGenerator<Item | Unreadable> {
    // Unpacked bytes are read to their checksum, also after a fault, which the checksum may explain.
    const verify = async (): Promise<void> => {
      while (layers > 0 && !(await rest.next()).done);
    };
    try {
      const head = await take(rest, HEAD_BYTES);
      yield* this.readContent(file, head.subarray(0, HEAD_BYTES), resumed(head, rest), layers);
      await verify();
    } catch (error) {
      if (!(error instanceof Damage)) await verify();
      throw error;
    } finally {
      await rest.return(undefined);
    }
  }

  private async *readContent(
    file: string,
    head: Uint8Array,
    chunks: AsyncGenerator<Uint8Array>,
    layers: number,
  ): AsyncGenerator<Item | Unreadable> {
    const signature = String.fromCharCode.apply(null, head.subarray(0, 265) as unknown as number[]);
    const [packing] = PACKINGS.find(([, pattern]) => pattern.test(signature)) ?? [];
    if (!packing) {
      for await (const item of this.visitor.read(file, { head, chunks })) {
        this.given++;
        yield item;
      }
    } else if (layers === MAX_ARCHIVE_LAYERS) {
      yield { file, reason: `archives nested more than ${MAX_ARCHIVE_LAYERS} deep` };
    } else if (packing === 'gzip') {
      yield* this.readLayer(file, this.counted(file, gunzip(chunks, 'the gzip data')), layers + 1);
    } else if (packing === 'Zstandard') {
      const { unzstd } = await import('./zstd');
      yield* this.readLayer(file, this.counted(file, unzstd(chunks)), layers + 1);
    } else if (packing === 'tar' || packing === 'zip') {
      let isEmpty = true;
      for await (const { name, open } of packing === 'tar'
        ? tarEntries(chunks)
        : this.zipIn(chunks, layers)) {
        isEmpty = false;
        this.count(ENTRY_BYTES);
        const path = `${file}/${normalisePath(name)}`;
        // A tar's bytes are counted already, and its entries fail together.
        const content = (): AsyncGenerator<Uint8Array> =>
          packing === 'tar' ? this.counted(file, open(), () => undefined) : this.counted(path, open());
        yield* this.visit(path, content, layers + 1);
      }
      if (isEmpty) yield { file, reason: 'an archive with no files' };
    } else {
      yield { file, reason: `packed with ${packing}; unpack it, or use zip, gzip or tar` };
    }
  }

  private async *zipIn(chunks: Chunks, layers: number): AsyncGenerator<Entry> {
    const {
      source,
      visitor: { arrange = (entries): Entry[] => entries, onRead },
    } = this;
    // zip.js takes longer to load than a small trace takes to read.
    const { zipEntries } = await import('./zip');
    if (layers === 0 && source.slice)
      return yield* arrange(await zipEntries(source.size, source.slice, onRead));
    const bytes = await allBytes(chunks, MAX_NESTED_ZIP_BYTES);
    if (!bytes) throw new Error(`a zip of more than ${MAX_NESTED_ZIP_BYTES / 1e9} GB in another archive`);
    yield* arrange(await zipEntries(bytes.length, async (start, end) => bytes.subarray(start, end)));
  }
}

/** Leaves `rest` open, so that its checksum can still be read. */
async function* resumed(head: Uint8Array, rest: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield head;
  for (let next; !(next = await rest.next()).done;) yield next.value;
}

/** To set up a stream costs more than to read a small file. A pipe has no size, and a file may have grown since it was listed. */
async function* chunksOf(source: ByteSource): AsyncGenerator<Uint8Array> {
  const isSmall = source.size > 0 && source.size < HEAD_BYTES;
  const bytes = isSmall ? await source.slice?.(0, source.size + 1) : undefined;
  if (bytes?.length === source.size) yield bytes;
  else yield* valuesOf(source.stream());
}

async function* tarEntries(chunks: AsyncGenerator<Uint8Array>): AsyncGenerator<Entry> {
  for await (const { header, body } of valuesOf(
    streamOf(chunks).pipeThrough(createTarDecoder({ strict: true })),
  )) {
    if (header.type === 'file') yield { name: header.name, open: () => valuesOf(body) };
    // Cancelling a body can stall the decoder for good.
    if (!body.locked) await body.pipeTo(new WritableStream());
  }
}
