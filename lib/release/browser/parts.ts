// An import that has its sources keeps its parts only during a change. After that, the files that feed a bucket are
// read again when it is needed.
import type { Part } from '@/lib/formats/importer';
import { linksOfParts } from '@/lib/formats/registry';
import type { SourceFile } from '@/lib/formats/source';
import { type Bytes, encodeLines } from '@/lib/io/gzip';
import {
  type Bucket,
  bucketOfPart,
  FILE_INDEX,
  PERSISTENT_BUCKETS,
  SHARED,
} from '@/lib/release/ingest/buckets';
import { readFiles } from '@/lib/release/ingest/read-files';
import { type ChunkStore, readChunks, Spool } from '@/lib/release/ingest/spool';
import { allOrNone, database, keysUnder, partsKeyOf, type StoredImport } from './database';
import { openSources } from './sources';

/** The bytes of parts that an import holds in memory, over all its readers. */
const HELD_BYTES = 64_000_000;
/** The chunk number of the links that `relinkParts` adds. Written again, that chunk replaces itself. */
const ADDED_LINKS = -1;

/** One of an import's `readers` stores its parts through this, and notes the buckets that each file feeds. */
export class ImportSpool extends Spool {
  private readonly fed = new Map<string, Set<Bucket>>();

  constructor(key: string, reader: number, readers: number) {
    super(partStore(key, reader), HELD_BYTES / readers);
  }

  override add(part: Part): Promise<void> {
    this.fed.set(part.file, (this.fed.get(part.file) ?? new Set<Bucket>()).add(bucketOfPart(part)));
    return super.add(part);
  }

  override clear(): Promise<void> {
    this.fed.clear();
    return super.clear();
  }

  /** Stores the persistent buckets, and hands over what else is still in memory. */
  async finish(): Promise<{ buckets: Bucket[]; paths: string[]; held: Chunk[] }> {
    const buckets = [...this.buckets];
    for (const [file, fed] of this.fed)
      await super.add({ format: '', kind: '', family: null, file, data: [...fed] }, FILE_INDEX);
    const chunks = [...this.drain()];
    const isPersistent = ([bucket]: Chunk): boolean => PERSISTENT_BUCKETS.includes(bucket);
    await this.store.write(new Map(chunks.filter(isPersistent)));
    return { buckets, paths: [...this.fed.keys()], held: chunks.filter((chunk) => !isPersistent(chunk)) };
  }
}

/** Some parts of a bucket, as JSON Lines. */
export type Chunk = [Bucket, Bytes];

/** Numbers them from `first`. By default that is below the chunks of any reader. */
export async function storeChunks(
  partsKey: string,
  chunks: readonly Chunk[],
  first = ADDED_LINKS - chunks.length,
): Promise<void> {
  const transaction = (await database()).transaction('documents', 'readwrite');
  await allOrNone(
    transaction,
    chunks.map(
      ([bucket, bytes], at) =>
        () =>
          transaction.store.put(bytes, [partsKey, bucket, first + at]),
    ),
  );
}

/** Each reader has a range of chunk numbers of its own. */
function partStore(partsKey: string, reader: number): ChunkStore {
  const written: [string, Bucket, number][] = [];
  return {
    write(chunks) {
      const first = reader * 2 ** 32 + written.length;
      written.push(
        ...[...chunks.keys()].map((bucket, at): (typeof written)[number] => [partsKey, bucket, first + at]),
      );
      return storeChunks(partsKey, [...chunks], first);
    },
    async clear() {
      const { store, done } = (await database()).transaction('documents', 'readwrite');
      await Promise.all([done, ...written.splice(0).map((key) => store.delete(key))]);
    },
    read: (bucket) => database().then((opened) => opened.getAll('documents', keysUnder(partsKey, bucket))),
  };
}

/** A path, and those of the archives and folders around it. */
const pathsAround = (path: string): string[] =>
  path.split('/').map((_, at, all) => all.slice(0, at + 1).join('/'));

/** The files that parts with these paths came from. Null if that cannot be told of each. */
export function sourcesOf(paths: readonly string[], files: readonly SourceFile[]): SourceFile[] | null {
  const [given, around] = [new Set(files.map(({ path }) => path)), paths.map(pathsAround)];
  if (!around.every((outer) => outer.some((path) => given.has(path)))) return null;
  const holders = new Set(around.flat());
  return files.filter(({ path }) => holders.has(path));
}

/** What these imports hold of a bucket, as their sources gave it. Unless it is a persistent one, it has to be restored first. */
export async function readStoredParts(imports: readonly StoredImport[], bucket: Bucket): Promise<Part[]> {
  const holders = imports.filter(({ buckets }) => bucket === FILE_INDEX || buckets.includes(bucket));
  const opened = await database();
  const chunks = await Promise.all(
    holders.map((entry) => opened.getAll('documents', keysUnder(partsKeyOf(entry), bucket))),
  );
  return readChunks(chunks.flat());
}

/** Some buckets of an import, as far as one reader's files feed them. */
export interface Reread {
  entry: StoredImport;
  reader: number;
  buckets: Bucket[];
}

const readersOf = ({ sources }: StoredImport): number[] => [...Array(sources?.readers ?? 0).keys()];

/** What has to be read again before these buckets' parts are all in storage. Needs the write lock. */
export async function missingParts(
  imports: readonly StoredImport[],
  wanted: ReadonlySet<Bucket>,
): Promise<Reread[]> {
  const missing: Reread[] = [];
  for (const entry of imports) {
    const keys = await (await database()).getAllKeys('documents', keysUnder(partsKeyOf(entry)));
    const stored = new Set(keys.map(([, bucket]) => bucket));
    const buckets = entry.buckets.filter((bucket) => wanted.has(bucket) && !stored.has(bucket));
    if (buckets.length > 0) missing.push(...readersOf(entry).map((reader) => ({ entry, reader, buckets })));
  }
  return missing;
}

async function reread({ entry, reader, buckets }: Reread, into: Pick<Spool, 'add' | 'clear'>): Promise<void> {
  const wanted = new Set(buckets);
  const index = await readStoredParts([entry], FILE_INDEX);
  const feeding = new Set(
    index.flatMap(({ file, data }) =>
      (data as Bucket[]).some((bucket) => wanted.has(bucket)) ? pathsAround(file) : [],
    ),
  );
  // So that of an archive, too, only some entries are read.
  const needless = new Set(index.map(({ file }) => file).filter((path) => !feeding.has(path)));
  const files = (await openSources(entry.id, reader))
    .filter(({ path }) => feeding.has(path))
    .map((file) => ({
      ...file,
      passOver: file.passOver?.size ? new Set([...file.passOver, ...needless]) : needless,
    }));
  await readFiles(files, {
    add: async (part) => void (wanted.has(bucketOfPart(part)) && (await into.add(part))),
    clear: () => into.clear(),
  });
}

/** Stores the parts until the change ends. Needs the write lock. */
export async function restoreParts(missing: Reread): Promise<void> {
  const spool = new ImportSpool(partsKeyOf(missing.entry), missing.reader, readersOf(missing.entry).length);
  await reread(missing, spool);
  await spool.flush();
}

/** The parts of a few buckets, without a write. Another tab may be storing some, so those in storage are not trusted. */
export async function partsInMemory(imports: readonly StoredImport[], wanted: Bucket[]): Promise<Part[]> {
  const found: Part[][] = [];
  for (const entry of imports) {
    const buckets = entry.buckets.filter((bucket) => wanted.includes(bucket));
    if (!entry.sources) for (const bucket of buckets) found.push(await readStoredParts([entry], bucket));
    for (const reader of buckets.length > 0 ? readersOf(entry) : []) {
      const parts: Part[] = [];
      found.push(parts);
      await reread(
        { entry, reader, buckets },
        { add: async (part) => void parts.push(part), clear: async () => void (parts.length = 0) },
      );
    }
  }
  return found.flat();
}

/** Splits one reader's files with today's importers, and returns the buckets of their parts. */
export async function splitSources(entry: StoredImport, reader: number): Promise<Bucket[]> {
  const spool = new ImportSpool(partsKeyOf(entry), reader, readersOf(entry).length);
  await readFiles(await openSources(entry.id, reader), spool);
  await spool.flush();
  return (await spool.finish()).buckets;
}

/** Gives an import without sources the links that its parts would have today, and returns its buckets. */
export async function relinkParts(entry: StoredImport): Promise<Bucket[]> {
  const links = new Set<string>();
  for (const bucket of entry.buckets.filter((one) => one !== SHARED))
    for (const link of linksOfParts(await readStoredParts([entry], bucket))) links.add(JSON.stringify(link));
  if (links.size === 0) return entry.buckets;
  await (
    await database()
  ).put('documents', encodeLines([...links]), [partsKeyOf(entry), SHARED, ADDED_LINKS]);
  return [...new Set([...entry.buckets, SHARED])];
}
