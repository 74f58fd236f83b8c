import { cp } from 'node:fs/promises';
import { join } from 'node:path';
import { writerInto } from '@/cli/files';
import { appFolder, bundledReleases } from '@/cli/site';
import type { CatalogueEntry } from '@/lib/release/packed/catalogue';
import { RELEASES_FOLDER } from '@/lib/release/packed/layout';

const NOT_FOUND_PAGE = '404.html';

/** Learn and Lab link to these. The simulated study has no place beside a paper's own runs. */
const LINKED_RELEASES = ['northstar', 'northstar-matrix'];

export async function linkedReleases(): Promise<CatalogueEntry[]> {
  return (await bundledReleases()).filter(({ id }) => LINKED_RELEASES.includes(id));
}

/** Puts the app under the files that the site already has. */
export async function addApp(site: string, basePath: string | undefined): Promise<void> {
  const app = appFolder();
  const unlinked = (await bundledReleases()).filter(({ id }) => !LINKED_RELEASES.includes(id));
  const leftOut = unlinked.map(({ id }) => join(app, RELEASES_FOLDER, id));
  await cp(app, site, { recursive: true, force: false, filter: (source) => !leftOut.includes(source) });

  const write = writerInto(site);
  // Without it, GitHub Pages leaves out folders that start with an underscore.
  await write('.nojekyll', '');
  if (basePath !== undefined) await write(NOT_FOUND_PAGE, notFoundPage(basePath));
}

/** A host serves it at any depth, where the app's relative URLs would lead nowhere. */
function notFoundPage(basePath: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; object-src 'none'; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark">
<title>No such page · Hoplens</title>
<h1>This site has no such page.</h1>
<p><a href="${basePath}">Go to the Overview</a></p>
</html>
`;
}
