import { Failure } from '@/cli/failure';
import { titleOfPaths, writerInto } from '@/cli/files';
import { withProgress } from '@/cli/progress';
import { type ReadOptions, readPaths } from '@/cli/read-paths';
import { packSite } from '@/cli/site';
import { warn } from '@/cli/terminal';
import { type Marker, MARKER_FILE, MARKER_VERSION } from '@/lib/store/site/site-marker';
import { CLAIMS_FOLDER } from '@/lib/tables/claims/shipped';
import { digest } from '@/lib/trace/id';
import { addApp, linkedReleases } from './app-files';
import { Destination } from './destination';
import { fieldsGiven, omissionsSince, notingWork } from './omissions';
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
  const { work, settings, ...manifest } = await loadManifest(options.manifest);
  const examples = await linkedReleases();
  if (examples.some(({ id }) => id === manifest.id))
    throw new Failure(
      `${options.manifest}: id: "${manifest.id}" is taken by an example that the site carries.`,
    );
  const destination = new Destination(options.out);
  const { stage, previous } = destination;
  const id = manifest.id ?? previous?.release ?? DEFAULT_ID;
  const title = options.title || manifest.title || titleOfPaths(paths);

  warn(`Reading ${paths.join(', ')}…`);
  const screen = new SecretScreen(options.redact ?? false);
  const has = new Set(fieldsGiven({ ...manifest, title: options.title || manifest.title }));
  const passOver = [...settings, ...destination.made];
  const read = readPaths([...paths, ...work], { ...options, needsEveryPath: true, passOver });
  const batches = await screen.batches(notingWork(requireFeatured(manifest.featured, read), has));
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
    runs: run_count,
    has: [...has],
    files: files.map(({ path }) => path),
  };
  await writerInto(stage)(MARKER_FILE, JSON.stringify(marker, null, 1));
  destination.swap();

  const warnings = [...omissionsSince(previous, marker), sizes.warning, ...screen.warnings].filter(
    (line) => line !== null,
  );
  return { runs: run_count, marker, sizes, warnings };
}

async function storeClaims(site: string, text: string): Promise<string> {
  const path = `${CLAIMS_FOLDER}/${digest(text, 16)}.txt`;
  await writerInto(site)(path, text);
  return path;
}
