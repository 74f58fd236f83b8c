import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { ENGINE_FILES } from '@/lib/workers/assets';
import type { Bytes } from '@/lib/io/gzip';
import { contentHash } from '@/lib/io/data-files';

export const WORKERS = {
  [ENGINE_FILES.poolWorker]: 'lib/release/browser/pool.worker.ts',
  [ENGINE_FILES.runWorker]: 'lib/release/browser/run.worker.ts',
  [ENGINE_FILES.searchWorker]: 'lib/release/browser/search/search.worker.ts',
  [ENGINE_FILES.residualRiskWorker]: 'lib/demo/northstar/residual-risk.worker.ts',
};
const DUCKDB = {
  [ENGINE_FILES.duckdbWasm]: '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm',
  [ENGINE_FILES.duckdbWorker]: '@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js',
};

const { resolve } = createRequire(import.meta.url);

export interface EngineFile {
  /** As the app's source calls it. */
  name: string;
  /** The name with a hash of the content. */
  path: string;
  content: Bytes;
}

/** DuckDB and the workers. */
export function buildEngine(): Promise<EngineFile[]> {
  return Promise.all([
    ...Object.entries(WORKERS).map(async ([name, source]) => named(name, await bundle(source))),
    ...Object.entries(DUCKDB).map(async ([name, source]) => named(name, await readFile(resolve(source)))),
  ]);
}

/** One script for the browser, with all that it imports. */
export async function bundle(source: string, engineNames: Record<string, string> = {}): Promise<Bytes> {
  const { outputFiles } = await build({
    entryPoints: [source],
    bundle: true,
    minify: true,
    write: false,
    define: { 'process.env.NEXT_PUBLIC_ENGINE_NAMES': JSON.stringify(JSON.stringify(engineNames)) },
  });
  return Buffer.concat(outputFiles.map(({ contents }) => contents));
}

async function named(name: string, content: Bytes): Promise<EngineFile> {
  return { name, path: name.replace('.', `-${await contentHash(content)}.`), content };
}
