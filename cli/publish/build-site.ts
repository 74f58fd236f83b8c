import { setFlagsFromString } from 'node:v8';
import { Failure } from '@/cli/failure';
import { titleOfPaths, writerInto } from '@/cli/files';
import { type ReadOptions, readPaths } from '@/cli/read-paths';
import { packSite } from '@/cli/site';
import { warn, withProgress } from '@/cli/terminal';
import type { PrivateKind } from '@/lib/publish/author-manifest';
import { type Marker, MARKER_FILE, MARKER_VERSION } from '@/lib/release/site/site-marker';
import { CLAIMS_FOLDER } from '@/lib/reports/tables/claims/shipped';
import { countOf, formatCount } from '@/lib/text/numbers';
import { digest } from '@/lib/model/id';
import { addApp, linkedReleases } from './app-files';
import { Destination } from './destination';
import { contentsOf, lossesSince } from './losses';
import { featuredAmong, type LoadedManifest, loadManifest, manifestOfSite } from './manifest';
import { PrivacyFilter } from './privacy-filter';
import { checkSizes, filesOf, type Sizes } from './sizes';

/** It follows from neither the title nor the runs, so that links outlast both. */
const DEFAULT_ID = 'published';

export interface PublishOptions extends ReadOptions {
  out: string;
  manifest?: string;
  title?: string;
  /** With a slash at each end. */
  basePath?: string;
  include?: PrivateKind[];
  redact?: boolean;
  force?: boolean;
}

export interface Published {
  runs: number;
  marker: Marker;
  sizes: Sizes;
  /** What becomes public and what does not, in lines. */
  disclosure: string[];
  warnings: string[];
}

export async function buildSite(paths: readonly string[], options: PublishOptions): Promise<Published> {
  // Left to itself, the heap grows to four times what it holds before it is collected.
  setFlagsFromString('--heap-growing-percent=100');
  // Whatever can be refused at once is, so that a slip costs no wait for the traces.
  const given = await loadManifest(options.manifest);
  const examples = await linkedReleases();
  if (examples.some(({ id }) => id === given.id))
    throw new Failure(`${options.manifest}: id: "${given.id}" is taken by an example that the site carries.`);
  const destination = new Destination(options.out);
  const { stage, previous } = destination;
  const kept =
    previous && options.manifest === undefined ? await manifestOfSite(options.out, previous) : null;
  const { work, settings, include, ...manifest } = kept ?? given;
  const id = manifest.id ?? previous?.release ?? DEFAULT_ID;
  const title = options.title || manifest.title;

  const included = new Set([...include, ...(options.include ?? [])]);
  if (options.redact) for (const kind of ['secrets', 'home-paths'] as const) included.delete(kind);
  const privacy = new PrivacyFilter(included);
  warn(`Reading ${paths.join(', ')}…`);
  const passOver = [...settings, ...destination.made];
  await privacy.read(readPaths([...paths, ...work], { ...options, passOver, keepPseudonyms: true }));

  const featured = featuredAmong(manifest.featured, new Set([...privacy.runIds, ...privacy.aliases]));
  if (!kept) requireFeatured(manifest.featured, featured);
  const { claims, ...about } = privacy.about({ ...manifest, featured, title: title ?? titleOfPaths(paths) });
  const contents = contentsOf(id, { ...manifest, featured, title }, privacy);
  const losses = lossesSince(previous, contents);
  if (losses.length > 0 && !options.force) {
    throw new Failure(
      `${losses.join(' ')} Nothing was published. Give what is missing, in the PATHs or a --manifest, or add --force to drop it.`,
    );
  }

  await packSite(
    stage,
    { ...about, id, claims: claims && (await storeClaims(stage, claims)) },
    withProgress('Packing', privacy.batches()),
    examples,
  );

  warn('Adding the app…');
  await addApp(stage, options.basePath);
  const files = await filesOf(stage);
  const sizes = checkSizes(files);
  const marker: Marker = { hoplens_site: MARKER_VERSION, ...contents, files: files.map(({ path }) => path) };
  await writerInto(stage)(MARKER_FILE, JSON.stringify(marker, null, 1));
  destination.swap();

  const [had, runs] = [previous?.runs ?? 0, privacy.runIds.size];
  const warnings = [
    runs < had ? `The earlier site had ${countOf(had, 'run')}, and this one has ${formatCount(runs)}.` : null,
    ...losses,
    sizes.warning,
    ...privacy.warnings,
  ].filter((line) => line !== null);
  return { runs, marker, sizes, disclosure: privacy.disclosure, warnings };
}

function requireFeatured(wanted: LoadedManifest['featured'], found: LoadedManifest['featured']): void {
  const lost = wanted.filter(({ slug }) => !found.some((entry) => entry.slug === slug));
  if (lost.length === 0) return;
  const list = lost.map(({ run, slug }) => `"${run}" (${slug})`).join(', ');
  throw new Failure(
    `The manifest features runs that no PATH holds: ${list}. An id is the run_id in "hoplens sql".`,
  );
}

async function storeClaims(site: string, text: string): Promise<string> {
  const path = `${CLAIMS_FOLDER}/${digest(text, 16)}.txt`;
  await writerInto(site)(path, text);
  return path;
}
