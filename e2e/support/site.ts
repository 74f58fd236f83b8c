import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, pathsIn } from './folders';

/** The frozen runs, with the frozen manifest and the files that it names. */
export const FROZEN_RELEASE = ['e2e/frozen/runs-1.jsonl', '--manifest', 'e2e/frozen/publish-1.json'];

/** A place for a site. It is tens of megabytes, so `remove` it. */
export function sitePlace() {
  const parent = newFolder();
  return { parent, site: join(parent, 'site'), remove: () => rmSync(parent, { recursive: true }) };
}

export function filesIn(folder: string) {
  return pathsIn(folder).map((path) => ({ path, bytes: readFileSync(join(folder, path)) }));
}
