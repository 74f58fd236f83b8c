import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The first of some commands that is on the PATH, or else the first of the places that exists. */
export function findInstalled(commands: readonly string[], places: readonly string[]): string | undefined {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => commands.map((name) => join(folder, name)));
  return [...onPath, ...places].find(existsSync);
}
