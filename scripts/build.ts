import { execFileSync } from 'node:child_process';
import { chmod, copyFile, cp, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { ENGINE_FILES } from '@/lib/store/browser/assets';
import { CLAIMS_FOLDER } from '@/lib/tables/claims/shipped';
import { packBundledReleases } from './bundled-releases';
import { withContentPolicy } from './content-policy';
import { fingerprintSources } from './fingerprint';
import { buildModules } from './modules';

const APP = 'dist/app';
const COMMAND = 'dist/hoplens.js';
const STAMP = 'dist/.built-from';
const WORKERS = {
  [ENGINE_FILES.libraryWorker]: 'lib/store/browser/library.worker.ts',
  [ENGINE_FILES.searchWorker]: 'lib/search/search.worker.ts',
  [ENGINE_FILES.residualRiskWorker]: 'lib/northstar/residual-risk.worker.ts',
};

const { resolve } = createRequire(import.meta.url);

async function buildApp(): Promise<void> {
  execFileSync(process.execPath, [resolve('next/dist/bin/next'), 'build'], {
    stdio: ['ignore', process.stderr, process.stderr],
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: '1' },
  });
  await rename('out', APP);
  await cp('traces/claims', join(APP, CLAIMS_FOLDER), { recursive: true });
  const page = join(APP, 'index.html');
  await writeFile(page, withContentPolicy(await readFile(page, 'utf8')));
}

async function buildEngine(): Promise<void> {
  for (const [file, source] of Object.entries(WORKERS)) {
    await build({ entryPoints: [source], outfile: join(APP, file), bundle: true, minify: true });
  }
  await copyFile(resolve('@duckdb/duckdb-wasm/dist/duckdb-eh.wasm'), join(APP, ENGINE_FILES.duckdbWasm));
  await copyFile(
    resolve('@duckdb/duckdb-wasm/dist/duckdb-browser-eh.worker.js'),
    join(APP, ENGINE_FILES.duckdbWorker),
  );
}

async function buildCommand(): Promise<void> {
  await build({
    entryPoints: { hoplens: 'cli/main.ts' },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
  });
  await chmod(COMMAND, 0o755);
}

const fingerprint = await fingerprintSources();
const builtFrom = await readFile(STAMP, 'utf8').catch(() => null);

if (!process.argv.includes('--if-stale') || builtFrom !== fingerprint) {
  await rm('dist', { recursive: true, force: true });
  await mkdir('dist');
  await buildApp();
  await Promise.all([buildEngine(), buildCommand(), buildModules(), packBundledReleases(APP)]);
  await writeFile(STAMP, fingerprint);
}
