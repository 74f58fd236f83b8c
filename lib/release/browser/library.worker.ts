import { expose, proxy, transfer, wrap } from 'comlink';
import { type BucketSource, startAnalyst, type StartAnalyst } from '@/lib/release/ingest/analyst';
import type { Progress } from '@/lib/release/ingest/intake';
import type { ChosenFile } from './chosen-files';
import type { DropTarget } from './destination';
import { importFiles } from './import-files';
import {
  checkFingerprints,
  findUnmatchedActs,
  readFacts,
  readFingerprints,
  readWorkFacts,
  removeImports,
} from './library';
import type { ReleaseAddress } from './shelf';
import { writing } from './writing';

function analystAt(port: MessagePort): StartAnalyst {
  return (shared) => wrap<{ startAnalyst: StartAnalyst }>(port).startAnalyst(shared);
}

const library = {
  /** `hire` gives ports to more workers like this one, which share the analysis. */
  importFiles(
    id: string,
    files: readonly ChosenFile[],
    target: DropTarget | null,
    onProgress: (progress: Progress) => void,
    hire: () => Promise<MessagePort[]>,
  ): ReturnType<typeof importFiles> {
    return importFiles(id, files, target, onProgress, async () => (await hire()).map(analystAt));
  },
  startAnalyst: async (shared: BucketSource) => proxy(await startAnalyst(shared)),
  readWorkFacts,
  readFingerprints,
  checkFingerprints,
  findUnmatchedActs,
  removeImports,
  sweep: () => writing(async () => undefined),
  async readFacts(address: ReleaseAddress): ReturnType<typeof readFacts> {
    const facts = await readFacts(address);
    const streams = [...Object.values(facts.packed), ...Object.values(facts.stored)];
    return transfer(
      facts,
      streams.map(({ buffer }) => buffer),
    );
  },
};

export type Library = typeof library;

expose(library);
