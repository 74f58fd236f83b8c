import { bytesToHex } from '@noble/hashes/utils';
import * as z from 'zod';
import { concatenated } from './bytes';
import type { Bytes } from './gzip';

export type WriteFile = (path: string, content: Bytes | string) => Promise<void>;
/** With `afresh`, it passes over any cache. */
export type ReadFile = (path: string, afresh?: boolean) => Promise<Bytes>;

/** Writes gzipped bytes as `PREFIX<hash>.EXTENSION.gz`, and returns the path to read them by. */
export type StoreFile = (prefix: string, extension: string, gzipped: Bytes) => Promise<string>;

/** A manifest can name nothing outside its own folder. */
export const dataFile = z.string().regex(/^(facts|runs|search)\/[\w-]+(\.\w+)+$/);

// GitHub warns of a file over 50 MB.
const MOST_BYTES = 49_000_000;

export async function contentHash(content: Bytes): Promise<string> {
  return bytesToHex(new Uint8Array(await crypto.subtle.digest('SHA-256', content), 0, 8));
}

/**
 * Data files are named by content, so that a cached page never mixes two versions.
 * One that is too large is cut into numbered pieces, and its name says into how many.
 */
export function storeByContent(write: WriteFile, mostBytes = MOST_BYTES): StoreFile {
  return async (prefix, extension, gzipped) => {
    const pieces = Math.ceil(gzipped.length / mostBytes);
    const path = `${prefix}${await contentHash(gzipped)}${pieces > 1 ? `-of${pieces}` : ''}.${extension}.gz`;
    for (const [at, piece] of piecesOf(path).entries())
      await write(piece, gzipped.subarray(at * mostBytes, (at + 1) * mostBytes));
    return path;
  };
}

/** Reads a stored file whole, whether or not it was cut. */
export function joiningPieces(read: ReadFile): ReadFile {
  return async (path, afresh) => {
    const pieces = piecesOf(path);
    if (pieces.length === 1) return read(path, afresh);
    return concatenated(await Promise.all(pieces.map((piece) => read(piece, afresh))));
  };
}

/** A file that cannot be decoded is read once more, since a cache would keep a bad copy for good. Then it is named. */
export async function readDecoded<Content>(
  read: ReadFile,
  file: string,
  decode: (bytes: Bytes) => Promise<Content>,
): Promise<Content> {
  return decode(await read(file)).catch(async () =>
    decode(await read(file, true)).catch((cause: unknown) => {
      throw new Error(`${file} is damaged, or was made by a newer Hoplens.`, { cause });
    }),
  );
}

function piecesOf(path: string): string[] {
  const count = /[0-9a-f]{16}-of([1-9]\d{0,2})\./.exec(path)?.[1];
  if (count === undefined) return [path];
  return Array.from({ length: Number(count) }, (_, at) => `${path}.${String(at + 1).padStart(3, '0')}`);
}
