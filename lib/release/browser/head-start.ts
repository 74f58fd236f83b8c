// The build puts this at the top of the page. It fetches what the first view needs while the app's scripts load.
import { type Bytes, gunzipJson } from '@/lib/release/gzip';
import type { Catalogue } from '@/lib/release/packed/catalogue';
import { CATALOGUE_FILE, MANIFEST_FILE, RELEASES_FOLDER, shardOf } from '@/lib/release/packed/layout';
import type { Manifest } from '@/lib/release/packed/manifest';
import { assetUrl } from './assets';
import { fetchAhead } from './fetch-bytes';

const ahead = (path: string): Promise<Bytes> => fetchAhead(assetUrl(`${RELEASES_FOLDER}/${path}`));

async function fetchFirstView(params: URLSearchParams): Promise<void> {
  const { releases } = (await gunzipJson(await ahead(CATALOGUE_FILE))) as Catalogue;
  const release = releases.find(({ id }) => id === (params.get('release') ?? id));
  if (!release) return;
  const featured = release.featured.find(({ slug }) => slug === params.get('case'));
  const run = params.get('view') === 'run' ? params.get('run') : featured?.run;
  if (run) {
    const manifest = await ahead(`${release.id}/${release.manifest_file ?? MANIFEST_FILE}`);
    const shard = shardOf(((await gunzipJson(manifest)) as Manifest).documents, run);
    if (shard && !shard.long) await ahead(`${release.id}/${shard.file}`);
  } else if (!params.has('view') && release.aggregates) await ahead(`${release.id}/${release.aggregates}`);
}

// The app checks the same files, and reports what is wrong with them.
fetchFirstView(new URLSearchParams(location.search)).catch(() => undefined);
