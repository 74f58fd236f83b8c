import { transfer } from 'comlink';
import { analyse } from '@/lib/analysis/analyse';
import { beforeAnalysis, explain, type ExplainedRun, isVeryLong } from '@/lib/analysis/explain';
import { pack, type Parcel } from '@/lib/workers/parcel';
import { createAssembler } from '@/lib/formats/assemble';
import type { Part } from '@/lib/formats/importer';
import { makesRuns } from '@/lib/formats/registry';
import { titleOf } from '@/lib/model/title';
import type { Bucket } from '@/lib/release/ingest/buckets';
import { type ReadSummary, readFiles } from '@/lib/release/ingest/read-files';
import { withoutSiteApps } from '@/lib/release/site/site-source';
import type { RunName } from '@/lib/sql/queries/run-names';
import { type ChosenFile, sourceFilesOf } from './chosen-files';
import { type Chunk, ImportSpool, sourcesOf } from './parts';
import { throttled } from './progress';
import { storeSources } from './sources';
import type { ReleaseAddress } from './stored-release';
import { storedWorkOn } from './stored-work';

/** One reader's share of an import's files. */
export interface Share {
  importId: string;
  reader: number;
  readers: number;
  /** The release that the files are sure to start. If they hold just one run, it is shown before it is stored. */
  starts: ReleaseAddress | null;
}

export type ReadUpdate = { share: number } | { runs: RunName[] } | { onlyRun: Parcel<ExplainedRun> };

export type ReadShare = ReadSummary & { buckets: Bucket[]; hasSources: boolean; held: Chunk[] };

/** How many files or families each reader assembles ahead, to name their runs. */
const MOST_SAMPLES = 8;

/** With more, the analysis is a wait that a reader notices, and the transcript is shown first. */
const QUICKLY_ANALYSED_EVENTS = 5000;

/** Reads files into parts, and stores the files and what memory cannot hold. They count only once a release lists the import. */
export async function readShare(
  { importId, reader, readers, starts }: Share,
  nextFiles: () => ChosenFile[] | Promise<ChosenFile[]>,
  onUpdate: (update: ReadUpdate) => unknown,
): Promise<ReadShare> {
  const chosen: ChosenFile[] = [];
  for (let next; (next = await nextFiles()).length > 0;) chosen.push(...next);
  let sample: Part[] = [];
  let samples = 0;
  const mayBeOnlyRun = (): boolean => starts !== null && samples === 0;
  class SamplingSpool extends ImportSpool {
    override async add(part: Part): Promise<void> {
      if (samples < MOST_SAMPLES && part.family !== null && makesRuns(part)) {
        const [first = part] = sample;
        if (first.family !== part.family || first.file !== part.file) {
          const { runs } = createAssembler([])(sample);
          const names = runs.map((run) => ({
            id: run.id,
            title: titleOf(run),
            source_file: run.source_file,
            model: run.model,
          }));
          onUpdate({ runs: names.slice(0, MOST_SAMPLES) });
          [sample, samples] = [[], samples + 1];
        }
        // A long run is not worth holding, unless it is to be shown.
        if (sample.push(part) > 1000 && !mayBeOnlyRun()) [sample, samples] = [[], MOST_SAMPLES];
      }
      unspooled.push(part);
      // A run that is to be shown is painted first.
      if (!mayBeOnlyRun()) await this.catchUp();
    }

    async catchUp(): Promise<void> {
      for (const part of unspooled.splice(0)) await super.add(part);
    }

    override clear(): Promise<void> {
      unspooled.length = 0;
      return super.clear();
    }
  }
  const unspooled: Part[] = [];
  const spool = new SamplingSpool(importId, reader, readers);

  const { files, passedOver, broken } = await withoutSiteApps(sourceFilesOf(chosen));
  const summary = await readFiles(
    files,
    spool,
    throttled((share) => onUpdate({ share })),
  );
  for (const { path, file } of chosen)
    if (!file) summary.skipped.push({ file: path, reason: 'The browser could not open it.' });
  summary.skipped.push(...broken, ...passedOver);

  const bringsWork = summary.annotations.length + summary.policies.length > 0;
  if (starts && summary.hasRuns && !bringsWork && mayBeOnlyRun()) {
    // Most transcripts also give shared parts, such as the links by which a fork or a teammate would find them.
    const [run, another] = createAssembler(unspooled.filter(({ family }) => family === null))(unspooled).runs;
    // Updates have a channel of their own, which the result may overtake. The page ignores any after that.
    if (run && !another) {
      const show = (explained: ExplainedRun): unknown => {
        const [onlyRun, ports] = pack(explained, isVeryLong(run));
        return onUpdate(transfer({ onlyRun }, ports));
      };
      const withWork = (await storedWorkOn(starts, [run]))({ ...run, raw: null });
      if (run.events.length > QUICKLY_ANALYSED_EVENTS) await show(beforeAnalysis(withWork));
      await show(explain(analyse(withWork)));
    }
  }
  await spool.catchUp();
  const { buckets, paths, held } = await spool.finish();
  // A file that gave no part is none of ours to keep.
  const sources = sourcesOf(paths, files);
  const hasSources = sources !== null && (await storeSources(importId, reader, sources));
  return { ...summary, buckets, hasSources, held };
}
