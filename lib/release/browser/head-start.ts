// The build puts this at the top of the page. It starts on what the first view needs while the app's scripts load.
import { type Bytes, gunzipJson } from '@/lib/io/gzip';
import type { Catalogue } from '@/lib/release/packed/catalogue';
import { CATALOGUE_FILE, MANIFEST_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';
import { assetUrl, ENGINE_FILES } from '@/lib/workers/assets';
import { fetchAhead } from './fetch-bytes';
import type { Preload } from './run.worker';
import { sharedWorker } from '@/lib/workers/worker';

const urlOf = (path: string): string => assetUrl(`${RELEASES_FOLDER}/${path}`);
const ahead = (path: string): Promise<Bytes> => fetchAhead(urlOf(path));

async function startFirstView(params: URLSearchParams): Promise<void> {
  const catalogue = ahead(CATALOGUE_FILE);
  const reader = (params.get('view') === 'run' || params.has('case')) && sharedWorker(ENGINE_FILES.runWorker);
  const { releases } = (await gunzipJson(await catalogue)) as Catalogue;
  const release = releases.find(({ id }) => id === (params.get('release') ?? id));
  if (!release || release.live) return;
  const { id, revision, manifest_file: manifest = MANIFEST_FILE, featured, aggregates } = release;
  const run = params.has('case')
    ? featured.find(({ slug }) => slug === params.get('case'))?.run
    : params.get('run');
  if (reader && run) {
    const packed = { url: urlOf(`${id}/`), revision, manifest, aggregates };
    reader.worker.postMessage({ preload: { address: { id, packed }, id: run } } satisfies Preload);
  } else if (!params.has('view') && aggregates) await ahead(`${id}/${aggregates}`);
}

// The app checks the same files, and reports what is wrong with them.
startFirstView(new URLSearchParams(location.search)).catch(() => undefined);
