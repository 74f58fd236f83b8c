import { basename, resolve } from 'node:path';
import { Failure } from '@/cli/failure';
import { writerInto } from '@/cli/files';
import { withProgress } from '@/cli/progress';
import { type ReadOptions, readPaths } from '@/cli/read-paths';
import { packSite } from '@/cli/site';
import { warn } from '@/cli/terminal';
import { type Marker, MARKER_FILE, MARKER_VERSION } from '@/lib/publish/site-marker';
import { titleFor } from '@/lib/store/release/naming';
import { CLAIMS_FOLDER } from '@/lib/tables/claims/shipped';
import { digest } from '@/lib/trace/id';
import { addApp, linkedReleases } from './app-files';
import { Destination } from './destination';
import { loadManifest, requireFeatured } from './manifest';
import { SecretScreen } from './secret-screen';
import { checkSizes, filesOf, type Sizes } from './sizes';

/** It follows from neither the title nor the runs, so that links outlast both. */
const DEFAULT_ID = 'published';

export interface PublishOptions extends ReadOptions {
  out: string;
  manifest?: string;
  title?: string;
  /** With a slash at each end. */
  basePath?: string;
  redact?: boolean;
}

export interface Published {
  runs: number;
  marker: Marker;
  sizes: Sizes;
  warnings: string[];
}

export async function buildSite(paths: readonly string[], options: PublishOptions): Promise<Published> {
  // Whatever can be refused at once is, so that a slip costs no wait for the traces.
  const { work, ...manifest } = await loadManifest(options.manifest);
  const examples = await linkedReleases();
  if (examples.some(({ id }) => id === manifest.id))
    throw new Failure(
      `${options.manifest}: id: "${manifest.id}" is taken by an example that the site carries.`,
    );
  const destination = new Destination(options.out);
  const { stage, previous } = destination;
  const id = manifest.id ?? previous?.release ?? DEFAULT_ID;
  const title = options.title || manifest.title || titleFor(paths.map((path) => basename(resolve(path))));

  warn(`Reading ${paths.join(', ')}…`);
  const screen = new SecretScreen(options.redact ?? false);
  const batches = await screen.batches(
    requireFeatured(manifest.featured, readPaths([...paths, ...work], options)),
  );
  const { claims, ...about } = screen.value('the manifest or its claims', { ...manifest, title });
  const { run_count } = await packSite(
    stage,
    { ...about, id, claims: claims && (await storeClaims(stage, claims)) },
    withProgress('Packing', batches),
    examples,
  );

  warn('Adding the app…');
  await addApp(stage, options.basePath);
  const files = await filesOf(stage);
  const sizes = checkSizes(files);
  const marker: Marker = {
    hoplens_site: MARKER_VERSION,
    release: id,
    cases: about.featured.map(({ slug }) => slug),
    files: files.map(({ path }) => path),
  };
  await writerInto(stage)(MARKER_FILE, JSON.stringify(marker, null, 1));
  destination.swap();

  const warnings = [brokenLinks(previous, marker), sizes.warning, screen.summary].filter(
    (line) => line !== null,
  );
  return { runs: run_count, marker, sizes, warnings };
}

async function storeClaims(site: string, text: string): Promise<string> {
  const path = `${CLAIMS_FOLDER}/${digest(text, 16)}.txt`;
  await writerInto(site)(path, text);
  return path;
}

function brokenLinks(before: Marker | null, after: Marker): string | null {
  if (!before) return null;
  const links = before.cases.filter((slug) => !after.cases.includes(slug)).map((slug) => `?case=${slug}`);
  if (before.release !== after.release) links.push(`?release=${before.release}`);
  return links.length > 0 ? `These links to the earlier site no longer work: ${links.join(', ')}` : null;
}
