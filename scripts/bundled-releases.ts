import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writerInto } from '@/cli/files';
import { readPaths } from '@/cli/read-paths';
import { MATRIX_RELEASE, matrixReleaseRuns } from '@/lib/northstar/matrix-release';
import { batchesOf } from '@/lib/store/ingest/batches';
import { type About, aboutSchema } from '@/lib/store/release/about';
import { CATALOGUE_FILE, catalogueOf, RELEASES_FOLDER } from '@/lib/store/release/manifest';
import { packRelease } from '@/lib/store/release/pack';
import { studyRelease } from '@/lib/study/release';

async function readAbout(id: string): Promise<About> {
  return aboutSchema.parse(JSON.parse(await readFile(join('traces', id, 'about.json'), 'utf8')));
}

/** Packs the releases that ship with the app. It opens on the first. */
export async function packBundledReleases(app: string): Promise<void> {
  const folder = join(app, RELEASES_FOLDER);
  const { about, batches } = studyRelease();
  const study = await packRelease(about, batches, writerInto(join(folder, about.id)));
  const northstar = await packRelease(
    await readAbout('northstar'),
    readPaths(['traces/northstar/runs.jsonl'], { strict: true }),
    writerInto(join(folder, 'northstar')),
  );
  const matrix = await packRelease(
    MATRIX_RELEASE,
    batchesOf(await matrixReleaseRuns()),
    writerInto(join(folder, MATRIX_RELEASE.id)),
  );
  const releases = [study, northstar, matrix].map((manifest) => ({ ...manifest, bundled: true }));
  await writerInto(folder)(CATALOGUE_FILE, JSON.stringify(catalogueOf(releases)));
}
