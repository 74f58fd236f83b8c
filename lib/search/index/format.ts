import * as z from 'zod';
import { type Bytes, gunzip } from '@/lib/io/gzip';
import { dataFile, readDecoded, type ReadFile } from '@/lib/io/data-files';

/** Raise it with any change to these files or to the folding of words. */
export const INDEX_VERSION = 1;

/** Raise it when other words are found in the same run. An earlier index still answers, but a local one is made again. */
export const WORDS_VERSION = 3;

/** The words of a segment from `from` up to the next shard's. */
const shardSchema = z.object({
  from: z.string(),
  /** The words in order, each ended by a line feed; a zero byte; then for each word the list of its runs. */
  words: dataFile,
  /** For each word, the list of its places among the segment's words. Only a phrase needs them. */
  places: dataFile,
});

/** A whole index of some of a release's runs. `roster` is the file of its `RunList`. */
const segmentSchema = z.object({ roster: dataFile, shards: z.array(shardSchema) });

/** A segment's runs, and the place at which each one's words end. */
export const runListSchema = z.object({ ids: z.array(z.string()), ends: z.array(z.number()) });

export const rootSchema = z.object({
  hoplens_search: z.literal(INDEX_VERSION),
  segments: z.array(segmentSchema),
});

export type Shard = z.infer<typeof shardSchema>;
export type Segment = z.infer<typeof segmentSchema>;
export type RunList = z.infer<typeof runListSchema>;

/** Keeps a file of the index, and returns its name. That ends in `.gz` if it was compressed. */
export type KeepFile = (kind: string, extension: string, bytes: Bytes) => Promise<string>;

export function keepJson(keep: KeepFile, kind: string, value: unknown): Promise<string> {
  return keep(kind, 'json', new TextEncoder().encode(JSON.stringify(value)));
}

export function parseJson(bytes: Bytes): unknown {
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** Reads a file of the index. One that cannot be decoded is named, and never taken for an empty one. */
export function readIndexFile<Content>(
  read: ReadFile,
  file: string,
  decode: (bytes: Bytes) => Content,
): Promise<Content> {
  return readDecoded(read, file, async (bytes) => decode(file.endsWith('.gz') ? await gunzip(bytes) : bytes));
}
