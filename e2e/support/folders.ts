import { mkdirSync, mkdtempSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

/** A new, empty folder. Under a test runner, `scratch.ts` removes it when the run ends. */
export function newFolder() {
  return mkdtempSync(join(process.env.TEST_SCRATCH ?? tmpdir(), 'hoplens-test-'));
}

/** Writes files into a new folder called `name`. Anything but text and bytes is written as JSON. */
export function folderOf(files: Record<string, unknown>, name = 'traces') {
  const folder = join(newFolder(), name);
  mkdirSync(folder);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const isData = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(join(folder, path), isData ? content : JSON.stringify(content));
  }
  return folder;
}

/** The files at any depth in a folder, relative to it. */
export function pathsIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((path) =>
    statSync(join(folder, path)).isFile(),
  );
}
