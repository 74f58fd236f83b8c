import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writerInto } from '@/cli/files';
import { packListed } from '@/cli/pack-listed';
import { readPaths } from '@/cli/read-paths';
import { MATRIX_RELEASE, matrixReleaseRuns } from '@/lib/demo/northstar/matrix';
import { studyRelease } from '@/lib/demo/study/simulate';
import { type Batch, batchesOf } from '@/lib/release/ingest/batches';
import { type About, aboutSchema } from '@/lib/release/packed/about';
import { catalogueOf } from '@/lib/release/packed/catalogue';
import { CATALOGUE_FILE, RELEASES_FOLDER } from '@/lib/release/packed/layout';

async function readAbout(id: string): Promise<About> {
  return aboutSchema.parse(JSON.parse(await readFile(join('traces', id, 'about.json'), 'utf8')));
}

/** Claude Code's format has no way to say that a transcript was made up. */
async function* codingBatches(): AsyncGenerator<Batch> {
  for await (const batch of readPaths(['traces/coding/transcripts'], { strict: true }))
    yield { ...batch, runs: batch.runs.map((run) => ({ ...run, simulated: true })) };
}

/** Packs the releases that ship with the app. It opens on the first. */
export async function packBundledReleases(app: string): Promise<void> {
  const folder = join(app, RELEASES_FOLDER);
  const { about, batches } = studyRelease();
  const study = await packListed(folder, about, batches);
  const coding = await packListed(folder, await readAbout('coding'), codingBatches());
  const northstar = await packListed(
    folder,
    await readAbout('northstar'),
    readPaths(['traces/northstar/runs.jsonl'], { strict: true }),
  );
  const matrix = await packListed(folder, MATRIX_RELEASE, batchesOf(await matrixReleaseRuns()));
  const releases = [study, coding, northstar, matrix].map((manifest) => ({ ...manifest, bundled: true }));
  await writerInto(folder)(CATALOGUE_FILE, JSON.stringify(catalogueOf(releases)));
}
