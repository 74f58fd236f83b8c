import type { ByteSource } from '@/lib/io/unpack';

/** A file that the user gave. */
export interface SourceFile extends ByteSource {
  /** Of an archive: the paths within it that are not to be read. */
  passOver?: ReadonlySet<string>;
  /** Of a file that may still be being written. A last record that is cut off is told here, and is no problem. */
  onUnfinished?: () => void;
}

/** They hold no traces, and can hold a great many files. */
export const TOOL_FOLDERS: ReadonlySet<string> = new Set(['.git', 'node_modules']);

/** Whether a file lies in a tool's folder somewhere below the folder that the user chose. */
export function isInToolFolder(path: string): boolean {
  return path
    .split('/')
    .slice(1, -1)
    .some((name) => TOOL_FOLDERS.has(name));
}
