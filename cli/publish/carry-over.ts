import * as fs from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { Failure } from '@/cli/failure';

/** Gives the new site whatever the author added to the old one, such as `.git` or `CNAME`, and leaves the old one whole. */
export function carryOver(oldSite: string, newSite: string, published: readonly string[]): void {
  const ours = new Set<string>();
  for (const file of published)
    for (let path = file; !ours.has(path); path = posix.dirname(path)) ours.add(path);

  const carry = (folder: string): void => {
    for (const entry of fs.readdirSync(join(oldSite, folder), { withFileTypes: true })) {
      const path = posix.join(folder, entry.name);
      const [from, to] = [join(oldSite, path), join(newSite, path)];
      if (entry.isDirectory()) {
        if (!ours.has(path)) fs.mkdirSync(to, { recursive: true, mode: fs.statSync(from).mode });
        carry(path);
      } else if (!ours.has(path)) {
        if (fs.existsSync(to))
          throw new Failure(
            `${from} is yours, and the new site has a file of that name. Move it away first.`,
          );
        fs.mkdirSync(dirname(to), { recursive: true });
        if (entry.isSymbolicLink()) fs.symlinkSync(fs.readlinkSync(from), to);
        else linkOrCopy(from, to);
      }
    }
  };
  carry('.');
}

/** A link costs nothing however large a repository is, but not every file system has them. */
function linkOrCopy(from: string, to: string): void {
  try {
    fs.linkSync(from, to);
  } catch {
    fs.copyFileSync(from, to);
  }
}
