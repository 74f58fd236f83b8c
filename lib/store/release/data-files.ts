import { z } from 'zod';
import type { Bytes } from '@/lib/store/gzip';
import { digest } from '@/lib/trace/id';

export type WriteFile = (path: string, content: Bytes | string) => Promise<void>;
export type ReadFile = (path: string) => Promise<Bytes>;

/** Writes gzipped bytes as `PREFIX<hash>.EXTENSION.gz`, and returns that path. */
export type StoreFile = (prefix: string, extension: string, gzipped: Bytes) => Promise<string>;

/** A manifest can name nothing outside its own folder. */
export const dataFile = z.string().regex(/^(facts|runs|search)\/[\w-]+(\.\w+)+$/);

/** Data files are named by content, so that a cached page never mixes two versions. */
export function storeByContent(write: WriteFile): StoreFile {
  return async (prefix, extension, gzipped) => {
    const path = `${prefix}${digest(gzipped, 16)}.${extension}.gz`;
    await write(path, gzipped);
    return path;
  };
}
