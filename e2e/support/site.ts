import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The frozen runs, with the frozen manifest and the files that it names. */
export const FROZEN_RELEASE = ['e2e/frozen/runs-1.jsonl', '--manifest', 'e2e/frozen/publish-1.json'];

/** A place for a site. It is tens of megabytes, so `remove` it. */
export function sitePlace() {
  const parent = mkdtempSync(join(tmpdir(), 'hoplens-test-'));
  return { parent, site: join(parent, 'site'), remove: () => rmSync(parent, { recursive: true }) };
}

export function filesIn(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => ({ path, bytes: readFileSync(join(folder, path)) }));
}
