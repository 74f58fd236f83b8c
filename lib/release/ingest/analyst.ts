import { createAssembler } from '@/lib/formats/assemble';
import { partOfRun } from '@/lib/formats/hoplens';
import type { Part } from '@/lib/formats/importer';
import { type CodedRows, codedRowsOf } from '@/lib/sql/facts/coded-rows';
import type { Bytes } from '@/lib/release/gzip';
import { compareText } from '@/lib/text/order';
import type { Run } from '@/lib/model/run';
import type { Batch } from './batches';
import { type Bucket, linkedBuckets, SHARED } from './buckets';
import { readChunks } from './spool';

/** What a bucket is built from, in a form that is cheap to send to another thread. */
export interface BucketSource {
  packed: Run[];
  chunks: Bytes[];
  /** The chunks of the buckets that it links to. */
  linked?: Bytes[];
}

export interface Analysed extends Pick<Batch, 'duplicates' | 'unmatched'> {
  runIds: string[];
  simulated: number;
  facts: CodedRows;
}

export type Analyst = (source: BucketSource) => Promise<Analysed>;

/** Starts an analyst on this thread or another, given the parts that every bucket may need. */
export type StartAnalyst = (shared: BucketSource) => Promise<Analyst>;

export async function partsFrom({ packed, chunks }: BucketSource): Promise<Part[]> {
  return packed.map(partOfRun).concat(await readChunks(chunks));
}

export const startAnalyst: StartAnalyst = async (shared) => {
  const assemble = createAssembler(await partsFrom(shared));
  return async (source) => {
    const { runs, duplicates, unmatched } = assemble(
      await partsFrom(source),
      await readChunks(source.linked ?? []),
    );
    return {
      runIds: runs.map(({ id }) => id),
      simulated: runs.filter((run) => run.simulated).length,
      facts: await codedRowsOf(runs, unmatched),
      duplicates,
      unmatched,
    };
  };
};

interface Team {
  /** Without any, this thread does the work. */
  analysts?: readonly StartAnalyst[];
  /** Gets each bucket's result, and the share that is now done. Throwing stops the work. */
  onBucket?: (result: Analysed, share: number) => void;
}

/** Shares the buckets out among analysts. The result is in a fixed order, whoever finishes first. */
export async function analyseBuckets(
  buckets: Iterable<Bucket>,
  sourceOf: (bucket: Bucket) => Promise<BucketSource>,
  { analysts = [], onBucket }: Team = {},
): Promise<Map<Bucket, Analysed>> {
  const shared = await sourceOf(SHARED);
  const links = linkedBuckets(await readChunks(shared.chunks));
  const changed = new Set(buckets);
  const linking = [...links].flatMap(([bucket, others]) =>
    others.some((other) => changed.has(other)) ? bucket : [],
  );
  const wanted = [...new Set([...changed, ...linking])].filter((bucket) => bucket !== SHARED).sort();
  // A generator, because a loop that throws then closes it for the others too.
  const queue = (function* (): Generator<Bucket> {
    yield* wanted;
  })();
  const done: [Bucket, Analysed][] = [];
  const work = async (analyst: Analyst): Promise<void> => {
    for (const bucket of queue) {
      const others = await Promise.all(links.get(bucket)?.map(sourceOf) ?? []);
      const result = await analyst({
        ...(await sourceOf(bucket)),
        linked: others.flatMap(({ chunks }) => chunks),
      });
      done.push([bucket, result]);
      onBucket?.(result, done.length / wanted.length);
    }
  };
  await Promise.all(
    (analysts.length > 0 ? analysts : [startAnalyst]).map(async (start) => {
      const analyst = await start(shared);
      // One bucket is fetched while another is analysed.
      await Promise.all([work(analyst), work(analyst)]);
    }),
  );
  return new Map(done.sort(([a], [b]) => compareText(a, b)));
}
